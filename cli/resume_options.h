#pragma once

#include "app/batch/resume.h"
#include "app/options/option_kinds.h"

namespace meshgauge::cli {

// For a run with the options that `parser` has read.
ResumeSettings resume_settings(const CLI::App& parser, bool resumes);

}  // namespace meshgauge::cli
