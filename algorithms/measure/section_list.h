// The sections of a report. Each is a struct in a file of its own in sections/, with:
//
//   kField                      its name and meaning
//   kNeeds                      what it asks of the Surface
//   kIsOptional = true          if it is measured only on request, as with --with
//   measure(surface, request)   static, and gives its values
//   warning                     if it can have one, as an optional
//   describe(out)               declares each field, and hands over its value
//
// A measure() that takes a Surface with any View also runs on a library caller's own arrays. One that takes a
// Surface<Executor> gets a copy of them.
#pragma once

#include "algorithms/measure/section_headers.inc"

namespace meshgauge {

template <class... Section>
struct SectionList {};

// clang-format off
using AllSections = SectionList<
    CountsSection,
    BoundsSection,
    AreaSection,
    VolumeSection,
    NormalsSection,
    TopologySection,
    QualitySection,
    UvSection,
    AssetSection,
    FingerprintSection,
    IntersectionsSection,
    SolidSection,
    HullSection,
    ThicknessSection,
    OverhangSection,
    TexelsSection,
    SignatureSection,
    BuildSection
>;
// clang-format on

template <class Section>
concept OptionalSection = Section::kIsOptional;

}  // namespace meshgauge
