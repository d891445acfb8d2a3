// The members of a record, in their order. The sections declare their own.
#pragma once

#include "algorithms/measure/report.h"
#include "mesh/conventions.h"

namespace meshgauge {

inline constexpr int kSchemaVersion = 1;

// One object: the whole record.
void describe_record(const Report& report, FieldSink& out);

// These add members to an object. A path that isn't UTF-8 is shown with \xNN, and given exactly in path_hex.
void describe_path(std::string_view path, FieldSink& out);
void describe_warnings(const std::vector<Warning>& warnings, FieldSink& out);
void describe_run(const Timeline& timeline, FieldSink& out);

std::string hex_of(std::string_view bytes);

// Adds the `matrix` of a similarity by rows, its `scale`, and whether it is `mirrored`.
void describe_similarity(const Transform& transform, FieldSink& out);

// Adds `turned`, if there is a turn.
void describe_turn(const std::optional<UpAxisTurn>& turn, FieldSink& out);

}  // namespace meshgauge
