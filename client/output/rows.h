// Prints results for programs: as JSON Lines, or as CSV.
#pragma once

#include <rapidjson/fwd.h>

#include <vector>

#include "client/output/console.h"
#include "client/output/json.h"

namespace puzzle::cli {

// A CSV column: a field of the JSON line, or a value deeper within it.
struct Column {
  Column(const char* field) : name(field), pointer('/' + name) {}  // NOLINT(*-explicit-*)
  Column(std::string name, std::string pointer)
      : name(std::move(name)), pointer(std::move(pointer)) {}

  std::string name;
  std::string pointer;  // A JSON Pointer.
};

// Every command builds its results as JSON, so the two forms always agree. Not thread-safe.
class RowWriter {
 public:
  // Prints the header of CSV.
  RowWriter(Console& console, bool is_csv, const std::vector<Column>& columns);
  ~RowWriter();

  // Ends the object, and prints it.
  void Write(Json& json);
  // In JSON, prints the object so far, so that a long one is not kept.
  void WritePart(Json& json);

 private:
  Console& console_;
  const bool is_csv_;
  std::vector<rapidjson::Pointer> pointers_;
};

}  // namespace puzzle::cli
