#pragma once

// For lists such as MG_EACH_FORMAT, to make an array of their rows.
#define MG_ADDRESS_OF(row) &(row),
