#include "engines/puzzle/board.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "engines/puzzle/canonical.h"
#include "engines/puzzle/distance.h"
#include "engines/puzzle/goal.h"
#include "engines/puzzle/random.h"
#include "tests/support/boards.h"

namespace puzzle {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

int LowerBound(const Board& board, const Board& goal) {
  return puzzle::LowerBound(ToPosition(board, goal), Metric::kTiles);
}

TEST(Board, NamesWhatIsWrong) {
  EXPECT_THAT([] { ParseBoard("1 2 3/4 5 5/7 8 0"); },
              ThrowsMessage<InvalidBoard>(
                  AllOf(HasSubstr("tile 5 appears twice"), HasSubstr("tile 6 is missing"))));
  EXPECT_THAT([] { ParseBoard("1 2/3 4"); },
              ThrowsMessage<InvalidBoard>(
                  AllOf(HasSubstr("tile 4 is out of range"), HasSubstr("blank (0) is missing"))));
  EXPECT_THAT([] { ParseBoard("1 2 3/4 0"); }, ThrowsMessage<InvalidBoard>(HasSubstr("not 5")));
  EXPECT_THAT([] { CheckedSize(101, 2); }, ThrowsMessage<InvalidBoard>(HasSubstr("1 to 100")));
  EXPECT_THROW(CheckedSize(0, 2), InvalidBoard);
  EXPECT_THROW(CheckedSize((int64_t{1} << 32) + 3, 3), InvalidBoard);
}

TEST(Board, ReplayStopsAtAnEdge) {
  Board board = ParseBoard("1 0 3/4 2 5/7 8 6");
  EXPECT_EQ(board.Replay(ParseLetters("DRRD")), 2);
  EXPECT_EQ(board.ToString(), "1 2 3/4 5 0/7 8 6");
  EXPECT_FALSE(board.Slide(static_cast<Move>(7)));
  EXPECT_FALSE(ParseBoard("1/0/2").Slide(Move::kRight));
  EXPECT_EQ(ParseBoard("1 0 2").ToString(), "3x1:1 0 2");
}

TEST(Goal, StandardGoals) {
  EXPECT_EQ(SolvedBoard({3, 2}).ToString(), "1 2 3/4 5 0");
  EXPECT_EQ(SolvedBoard({3, 2}, StandardGoal::kFirst).ToString(), "0 1 2/3 4 5");
  EXPECT_EQ(SolvedBoard({3, 3}, StandardGoal::kSnail).ToString(), "1 2 3/8 0 4/7 6 5");
  EXPECT_EQ(SolvedBoard({4, 4}, StandardGoal::kSnail).ToString(),
            "1 2 3 4/12 13 14 5/11 0 15 6/10 9 8 7");
  EXPECT_EQ(SolvedBoard({1, 3}, StandardGoal::kSnail).ToString(), "1/2/0");
}

TEST(Goal, SolvableMeansReachable) {
  Random random(1);
  for (const Size size : {Size{1, 1}, {1, 5}, {5, 1}, {2, 2}, {3, 2}, {2, 3}}) {
    const Board goal = RandomBoard(SolvedBoard(size, StandardGoal::kFirst), random);
    const auto reachable = AllDistances(goal);
    std::vector<uint32_t> tiles(size.cells());
    std::iota(tiles.begin(), tiles.end(), 0);
    do {
      const Board board(size, tiles);
      ASSERT_EQ(IsSolvable(board, goal), reachable.contains(board.tiles())) << board.ToString();
    } while (std::ranges::next_permutation(tiles).found);
  }
}

// The parts of one proof may be answered by different releases, which must all turn it alike.
TEST(Canonical, KeepsItsChoiceOfSymmetry) {
  constexpr std::array kImagesOfUpAndLeft = {"UL", "UL", "UR", "LU", "UL", "LD", "DL", "DL", "DR"};
  for (int home = 0; home < 9; ++home) {
    std::vector<uint32_t> tiles = {1, 2, 3, 4, 5, 6, 7, 8};
    tiles.insert(tiles.begin() + home, 0);
    const Board goal({3, 3}, tiles);
    Moves moves = {Move::kUp, Move::kLeft};
    Canonicalize(goal, goal).symmetry.ApplyToEach(moves);
    EXPECT_EQ(Letters(moves), kImagesOfUpAndLeft[home]) << home;
  }
}

TEST(Canonical, MovesCarryOverAndHomesAreFew) {
  Random random(2);
  for (const auto& [size, classes] :
       {std::pair(Size{4, 4}, 3), {{5, 5}, 6}, {{2, 7}, 4}, {{1, 4}, 2}, {{3, 6}, 6}}) {
    std::set<int> homes;
    for (int i = 0; i < 200; ++i) {
      const Board board = RandomBoard(SolvedBoard(size), random);
      Board goal = board;
      Moves moves;
      while (moves.size() < 20U + i % 2) {
        if (const Move move = kMoves[random.Below(4)]; goal.Slide(move)) moves.push_back(move);
      }
      auto [position, symmetry] = Canonicalize(board, goal);
      ASSERT_GE(position.size.width, position.size.height);
      homes.insert(position.blank_home);
      for (const Move move : moves) {
        ASSERT_EQ(symmetry.Inverse().Apply(symmetry.Apply(move)), move);
        const int blank = position.FindBlank();
        const int next = position.size.Neighbor(blank, symmetry.Apply(move));
        ASSERT_GE(next, 0);
        std::swap(position.cells[blank], position.cells[next]);
      }
      ASSERT_EQ(position, SolvedPosition(position.size, position.blank_home));
    }
    EXPECT_EQ(homes.size(), classes) << size.ToString();
  }
}

TEST(Distance, NeverExceedsTheTruthAndSharesItsParity) {
  for (const Board& goal : {SolvedBoard({4, 2}), SolvedBoard({2, 4}), ParseBoard("1 0 2/3 4 5")}) {
    for (const auto& [board, distance] : AllBoards(goal)) {
      const int slack = distance - LowerBound(board, goal);
      ASSERT_TRUE(slack >= 0 && slack % 2 == 0) << board.ToString();
    }
  }
}

TEST(Distance, CountsTilesThatMustLeaveNotPairs) {
  EXPECT_EQ(LowerBound(ParseBoard("3 1 2/4 5 6/7 8 0"), SolvedBoard({3, 3})), 4 + 2);
  EXPECT_EQ(LowerBound(ParseBoard("3 2 1/4 5 6/8 7 0"), SolvedBoard({3, 3})), 6 + 4 + 2);
}

// The Manhattan distance is only 13. Four tiles must also leave their rows.
TEST(Distance, CountsInversionsOnTwoLines) {
  EXPECT_EQ(LowerBound(ParseBoard("3 4 2 1/0 7 6 5"), SolvedBoard({4, 2})), 17 + 2 * 4);
}

TEST(Random, FollowsTheStandardEngine) {
  // The C++ standard gives the 10,000th output of mt19937_64 for its default seed.
  Random random(5489);
  for (int i = 1; i < 10'000; ++i) random.Below(2);
  EXPECT_EQ(random.Below(uint64_t{1} << 32), 9981545732273789042U % (uint64_t{1} << 32));
}

}  // namespace
}  // namespace puzzle
