// Reads a text as the CLI would read a file, and shows each record as one string.
#pragma once

#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

#include "client/failure.h"
#include "client/input/reader.h"
#include "proto/descriptor.h"

namespace puzzle::cli {

using testing::ElementsAre;
using Results = std::vector<std::string>;

inline constexpr const char* kNine = "2 3 5/1 0 4/7 8 6";
inline constexpr const char* kOther = "1 2 3/4 6 8/7 5 0";
inline constexpr const char* kSix = "4 0 2/5 1 3";
inline constexpr const char* kSixteen = "1 2 3 4/5 0 6 8/9 10 7 11/13 14 15 12";

struct Reading {
  std::vector<Record> records;
  Results notes;
};

inline Reading ReadFrom(const Descriptor& file, const InputOptions& options) {
  Source source(fmt::format("/proc/self/fd/{}", *file));
  Notes notes;
  Reading reading;
  ReadRecords(source, options, notes,
              [&](Record record) { reading.records.push_back(std::move(record)); });
  reading.notes = notes.Lines();
  return reading;
}

inline Reading ReadWhole(const std::string& text, const InputOptions& options = {}) {
  const Descriptor file(memfd_create("input", 0));
  EXPECT_EQ(write(*file, text.data(), text.size()), std::ssize(text));
  return ReadFrom(file, options);
}

// "BOARD", "BOARD to GOAL", or "LINE: FAULT".
inline Results Show(const Reading& reading) {
  Results results;
  for (const Record& record : reading.records) {
    std::string& shown = results.emplace_back(
        record.board ? record.board->ToString() : fmt::format("{}: {}", record.line, record.fault));
    if (!record.board || !record.goal) continue;
    const Goal* goal = std::get_if<Goal>(&*record.goal);
    shown += " to ";
    shown += goal != nullptr ? goal->ToString()
                             : kGoalNames[static_cast<int>(std::get<StandardGoal>(*record.goal))];
  }
  return results;
}

inline Results Read(const std::string& text, const InputOptions& options = {}) {
  return Show(ReadWhole(text, options));
}

inline Results Ids(const std::string& text, const InputOptions& options = {}) {
  Results ids;
  for (const Record& record : ReadWhole(text, options).records) ids.push_back(record.id);
  return ids;
}

inline void ExpectEach(const Results& texts, const Results& boards,
                       const InputOptions& options = {}) {
  for (const std::string& text : texts) EXPECT_EQ(Read(text, options), boards) << text;
}

inline auto Fault(int line, const char* words) {
  return testing::AllOf(testing::StartsWith(fmt::format("{}: ", line)), testing::HasSubstr(words));
}

}  // namespace puzzle::cli
