// The named goals, goals that are written out, and lengths in slides. tests/daemon/features_test.cc
// holds solvability and lower bounds to a plain search.
#include "engines/puzzle/goal.h"

#include <gmock/gmock.h>

#include "engines/puzzle/canonical.h"
#include "engines/puzzle/notation.h"
#include "tests/support/boards.h"

namespace puzzle {
namespace {

using enum StandardGoal;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Cells = std::vector<uint32_t>;

constexpr uint32_t kOpen = Goal::kOpen;

TEST(Goal, NamedOnesHaveTheirClasses) {
  const auto drawn = [](StandardGoal goal) { return Goal({4, 3}, goal).ToString(); };
  EXPECT_EQ(drawn(kRows), "1 1 1 1/2 2 2 2/3 3 3 0");
  EXPECT_EQ(drawn(kFringe), "1 1 1 1/1 2 2 2/1 2 3 0");
  EXPECT_EQ(drawn(kSplitFringe), "1 1 1 1/2 3 3 3/2 4 5 0");
  EXPECT_EQ(drawn(kDiagonals), "1 2 3 4/2 3 4 5/3 4 5 0");
  EXPECT_EQ(drawn(kCheckerboard), "1 2 1 2/2 1 2 1/1 2 1 0");
  EXPECT_EQ(drawn(kTopRow), "1 2 3 4/* * * */* * * *");
  EXPECT_TRUE(Goal({3, 2}, kRows).IsReached(ParseBoard("3 1 2/5 4 0")));
  EXPECT_FALSE(Goal({3, 2}, kRows).IsReached(ParseBoard("3 1 2/5 0 4")));
}

TEST(Goal, ABoardMustHoldItsTiles) {
  const auto check = [](const Goal& goal, const Cells& tiles) {
    return [=] { goal.CheckFit(Board({2, 2}, tiles, Numbering::kMayRepeat)); };
  };
  EXPECT_NO_THROW(check({{2, 2}, Cells{7, 7, kOpen, 0}}, {7, 0, 7, 7})());
  EXPECT_THAT(check({{2, 2}, Cells{1, 1, 2, 0}}, {1, 2, 2, 0}),
              ThrowsMessage<InvalidBoard>(HasSubstr("has 2 of tile 1 but the board has 1")));
  EXPECT_THAT(check({{2, 2}, kRows}, {1, 1, 2, 0}),
              ThrowsMessage<InvalidBoard>(HasSubstr("tile 1 appears twice")));
  for (const Cells& cells :
       {Cells{1, 2, 4, 0}, {1, 1, 0, 0}, {1, 1, 2, 2}, {10'000, kOpen, 1, 0}}) {
    EXPECT_THROW(Goal({2, 2}, cells), InvalidBoard);
  }
}

TEST(Goal, ThoseThatDifferByASymmetryOrByNumbersAreOneToEngines) {
  const auto seen = [](const Goal& goal) {
    return Canonicalize(goal.Example(), goal).position.goal;
  };
  EXPECT_EQ(seen({{3, 2}, kTopRow}), seen({{2, 3}, Cells{kOpen, 9, kOpen, 4, kOpen, 6}}));
  EXPECT_THAT(seen({{2, 2}, Cells{1, kOpen, 3, 0}}), testing::IsEmpty());
}

TEST(Slides, AreWrittenAndReadAsRunsOrFarTiles) {
  const Board board = SolvedBoard({4, 3}, kFirst);
  const Moves moves = ParseLetters("RRRDDL");
  EXPECT_EQ(Length(Metric::kSlides, moves), 3);
  for (const auto& [notation, text] : {std::pair(Notation::kBlank, "R3D2L"),
                                       {Notation::kTile, "L3U2R"},
                                       {Notation::kNumbers, "3 11 10"}}) {
    EXPECT_EQ(WriteMoves(board, moves, notation, Metric::kSlides), text);
    EXPECT_EQ(ReadMoves(board, text, notation, Metric::kSlides).moves, moves);
  }
  EXPECT_THAT(ReadMoves(board, "3", {}).illegal, HasSubstr("only the metric slides pushes"));
  EXPECT_EQ(ReadMoves(board, "5", {}, Metric::kSlides).illegal,
            "tile 5 is not in line with the blank");
}

TEST(Slides, ANumberThatTwoMovableTilesHaveIsRefused) {
  const Board board({3, 2}, Cells{0, 1, 2, 2, 3, 3}, Numbering::kMayRepeat);
  EXPECT_EQ(ReadMoves(board, "2", {}).moves, Moves{Move::kDown});
  EXPECT_THROW(ReadMoves(board, "2", {}, Metric::kSlides), InvalidMoves);
}

}  // namespace
}  // namespace puzzle
