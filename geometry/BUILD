cc_library(
    name = "geometry",
    hdrs = glob(["*.h"]),
    visibility = ["//:__subpackages__"],
)
