// Both metrics and random goals with classes, in everything that is built on solving, against a
// plain breadth-first search.
#include <gmock/gmock.h>

#include <set>

#include "daemon/host/failure.h"
#include "daemon/solving/analysis.h"
#include "daemon/solving/generator.h"
#include "daemon/solving/hint.h"
#include "daemon/solving/parts.h"
#include "daemon/solving/prepare.h"
#include "daemon/solving/solutions.h"
#include "engines/puzzle/distance.h"
#include "tests/daemon/fixture.h"
#include "tests/support/boards.h"
#include "tests/support/reference.h"

namespace puzzle::daemon {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

void ListByBruteForce(const Reference& reference, const Board& board, const std::string& path,
                      std::set<std::string>& solutions) {
  if (reference.Distance(board) == 0) solutions.insert(path);
  for (const auto& [moves, next] : Neighbors(board, reference.metric)) {
    if (reference.Distance(next) >= reference.Distance(board)) continue;
    ListByBruteForce(reference, next, path + Letters(moves), solutions);
  }
}

class Features : public CoreTest {
 protected:
  // Calls check(reference) for random goals on each of several small sizes, in both metrics.
  void ForRandomGoals(int goals_for_each_size, const std::function<void(const Reference&)>& check) {
    for (const Size size : {Size{2, 2}, {3, 2}, {2, 3}, {5, 1}, {1, 4}, {2, 4}, {3, 3}}) {
      for (int i = 0; i < goals_for_each_size; ++i) {
        const Reference reference = RandomReference(size, Metric(i % 2), random_, 2000);
        SCOPED_TRACE(reference.goal.ToString() + " in " + std::string(kMetricNames[i % 2]));
        check(reference);
        if (HasFailure()) return;
      }
    }
  }

  // The same, for a few solvable boards of each goal. Every other goal has its tables.
  void ForRandomBoards(const auto& check) {
    ForRandomGoals(6, [&](const Reference& reference) {
      const Conditions conditions{reference.goal, nullptr, reference.metric};
      InJob([&](RequestContext& context) {
        if (random_.Below(2) == 0) Prepare(context, conditions, [](auto) {});
        for (int i = 0; i < 6; ++i) {
          const Board& board = reference.boards[random_.Below(reference.boards.size())];
          SCOPED_TRACE(board.ToString());
          if (reference.Distance(board) >= 0)
            check(context, Question{board, conditions}, reference);
        }
      });
    });
  }

  Random random_{12};
};

// Gives each part a solution that is too long. Returns the least bound and the least length.
std::pair<int, int> SolveInParts(RequestContext& context, Question question, size_t count) {
  const Split split = SplitProof(context, question, count);
  EXPECT_TRUE(AreComplete(split.parts, question.board, question.conditions.goal,
                          question.conditions.metric));
  question.known = split.answer.solution->moves;
  const Move first = question.known.front();
  question.known.insert(question.known.begin(), {first, Opposite(first)});
  std::pair least(INT_MAX, INT_MAX);
  for (const Part& part : split.parts) {
    const auto [answer, lower_bound] = SolvePart(context, question, part);
    EXPECT_EQ(lower_bound, answer.length());
    EXPECT_LE(answer.length(), Length(question.conditions.metric, question.known));
    EXPECT_LE(answer.lower_bound, split.answer.length());
    least = {std::min(least.first, lower_bound), std::min(least.second, answer.length())};
  }
  return least;
}

TEST_F(Features, ThePartsOfAProofHoldAShortestSolution) {
  ForRandomBoards(
      [&](RequestContext& context, const Question& question, const Reference& reference) {
        const int distance = reference.Distance(question.board);
        if (distance == 0) return;
        EXPECT_EQ(SolveInParts(context, question, 1 + random_.Below(12)),
                  std::pair(distance, distance));
      });
}

// These parts are deep enough for the automaton to refuse some, and to prune across their ends.
TEST_F(Features, PartsLoseNoShortestSolutionToDuplicatePruning) {
  for (const StandardGoal standard : {StandardGoal::kLast, StandardGoal::kSnail}) {
    const Conditions conditions{{{5, 2}, standard}, Named("idastar")};
    InJob([&](RequestContext& context) {
      Prepare(context, conditions, [](auto) {});
      for (int i = 0; i < 6; ++i) {
        const Question question{RandomBoard(conditions.goal, random_), conditions};
        const int distance = Search(context, question).Run().length();
        EXPECT_EQ(SolveInParts(context, question, 200), std::pair(distance, distance))
            << question.board.ToString();
      }
    });
  }
}

TEST_F(Features, SolvabilityAndTheFirstBoundAreTrueOfEveryBoard) {
  ForRandomGoals(12, [](const Reference& reference) {
    for (const Board& board : reference.boards) {
      const int distance = reference.Distance(board);
      ASSERT_EQ(IsSolvable(board, reference.goal), distance >= 0) << board.ToString();
      ASSERT_EQ(reference.goal.IsReached(board), distance == 0) << board.ToString();
      if (distance < 0) continue;
      const int bound = LowerBound(Canonicalize(board, reference.goal).position, reference.metric);
      ASSERT_LE(bound, distance) << board.ToString();
      ASSERT_EQ(bound == 0, distance == 0) << board.ToString();
      ASSERT_EQ((distance - bound) % LengthStep(reference.metric, reference.goal), 0);
    }
  });
}

TEST_F(Features, EveryProverFindsTheDistance) {
  ForRandomBoards([&](RequestContext& context, Question question, const Reference& reference) {
    const int distance = reference.Distance(question.board);
    for (const char* engine : {"auto", "bfs", "bidirectional", "colouring"}) {
      question.conditions.engine = Named(engine);
      const Answer answer = Search(context, question).Run();
      ASSERT_TRUE(answer.optimal()) << engine;
      ASSERT_EQ(answer.length(), distance) << engine;
      ASSERT_EQ(
          SolveWithin(context, question.conditions, question.board, distance - 1, 0).lower_bound,
          distance);
    }
  });
}

TEST_F(Features, AnytimeSolvesWithATrueBound) {
  ForRandomBoards([&](RequestContext& context, Question question, const Reference& reference) {
    question.conditions.engine = Named("anytime");
    const RequestContext::Scope scope(context, {.nodes = 3000});
    const Answer answer = Search(context, question).Run();
    ASSERT_TRUE(answer.solution);
    ASSERT_LE(answer.lower_bound, reference.Distance(question.board));
    ASSERT_GE(answer.length(), reference.Distance(question.board));
  });
}

TEST_F(Features, HintsAreExact) {
  ForRandomBoards(
      [](RequestContext& context, const Question& question, const Reference& reference) {
        const int distance = reference.Distance(question.board);
        std::vector<std::tuple<Moves, int, int, bool>> expected, given;
        for (const auto& [moves, next] : Neighbors(question.board, reference.metric)) {
          const int left = reference.Distance(next);
          if (distance > 0) expected.emplace_back(moves, left, left, left < distance);
        }
        for (const RatedMove& rated : GiveHint(context, question).moves) {
          given.emplace_back(rated.push.moves(), rated.lower_bound, rated.upper_bound, rated.best);
        }
        EXPECT_EQ(given, expected);
      });
}

TEST_F(Features, AnalysisFindsTheCostOfEveryMistake) {
  ForRandomBoards([&](RequestContext& context, const Question& question,
                      const Reference& reference) {
    Moves game;
    std::deque<Mistake> mistakes;
    int excess = 0;
    Board board = question.board;
    for (int number = 1; number <= 12; ++number) {
      auto choices = Neighbors(board, reference.metric);
      // Two slides in one direction would count as one.
      std::erase_if(choices, [&](const auto& choice) {
        return reference.metric == Metric::kSlides && number > 1 && choice.first[0] == game.back();
      });
      const auto& [moves, next] = choices[random_.Below(choices.size())];
      const int cost = 1 + reference.Distance(next) - reference.Distance(board);
      if (cost > 0) mistakes.push_back({number, cost});
      excess += cost;
      game.insert(game.end(), moves.begin(), moves.end());
      board = next;
    }
    const Analysis analysis = Analyze(context, question, {Notation::kBlank, game, board});
    const int distance = reference.Distance(question.board);
    EXPECT_EQ(analysis.mistakes, mistakes) << Letters(game);
    EXPECT_EQ(std::tuple(analysis.lower_bound, analysis.upper_bound, analysis.min_excess,
                         analysis.max_excess, analysis.unjudged_moves),
              std::tuple(distance, distance, excess, excess, 0));
  });
}

TEST_F(Features, ListsEveryShortestSolutionInOrder) {
  ForRandomBoards(
      [](RequestContext& context, const Question& question, const Reference& reference) {
        std::set<std::string> expected;
        ListByBruteForce(reference, question.board, "", expected);
        std::vector<std::string> listed;
        ShortestSolutions solutions(context, question);
        while (const auto moves = solutions.Next()) listed.push_back(Letters(*moves));
        EXPECT_THAT(listed, testing::ElementsAreArray(expected));
      });
}

TEST_F(Features, GeneratesEveryBoardOfALengthAndNoMore) {
  ForRandomGoals(4, [&](const Reference& random) {
    const Size size = random.goal.size();
    const auto widen = [](const auto& cells) {
      return std::vector<uint32_t>(cells.begin(), cells.end());
    };
    if (size.cells() > 6) return;
    const Reference reference(size, widen(random.goal.cells()),
                              widen(random.goal.Example().tiles()), random.metric);
    const auto generate = [&](uint64_t count, std::optional<int> length) {
      return InJob([&](RequestContext& context) {
        std::set<std::vector<Tile>> boards;
        Generator generator(context,
                            {{reference.goal, nullptr, reference.metric}, count, 8, length});
        while (const auto board = generator.Next()) boards.insert(board->tiles());
        return boards;
      });
    };
    for (const auto& tiles : generate(20, {})) EXPECT_GT(reference.distances.at(tiles), 0);
    std::map<int, std::set<std::vector<Tile>>> layers;
    for (const auto& [tiles, distance] : reference.distances) layers[distance].insert(tiles);
    for (const auto& [length, boards] : layers) {
      if (length <= 0) continue;
      EXPECT_EQ(generate(boards.size(), length), boards);
      EXPECT_THROW(generate(boards.size() + 1, length), Failure);
    }
    EXPECT_THROW(generate(1, layers.rbegin()->first + 1), Failure);
  });
}

TEST_F(Features, GeneratesTheSameLengthsOnAnyEngineWhereItCannotListThem) {
  for (const auto& [goal, metric] : {std::pair(StandardGoal::kLast, Metric::kSlides),
                                     {StandardGoal::kRows, Metric::kTiles},
                                     {StandardGoal::kTopRow, Metric::kSlides}}) {
    const Conditions conditions{{{5, 5}, goal}, Named("bidirectional"), metric};
    InJob([&](RequestContext& context) {
      const int length = metric == Metric::kSlides ? 9 : 14;
      Generator one(context, {conditions, 4, 3, length});
      Generator other(context, {{conditions.goal, nullptr, metric}, 4, 3, length});
      for (int i = 0; i < 4; ++i) {
        const Board board = one.Next().value();
        EXPECT_EQ(other.Next(), board);
        EXPECT_EQ(Search(context, {board, conditions}).Run().length(), length);
      }
    });
  }
}

TEST_F(Features, GeneratesWithoutWanderingAmongOpenCells) {
  InJob([&](RequestContext& context) {
    Generator generator(context,
                        {{{{100, 100}, StandardGoal::kTopRow}}, 1, 1, 3, {.nodes = 10'000}});
    EXPECT_TRUE(generator.Next());
  });
}

TEST_F(Features, AnEngineIsNeverSentAFeatureThatItHasNotDeclared) {
  runtime_->registry.Add(FakeEngine<0>("old", PUZZLE_PROVES_SHORTEST,
                                       [](auto*, auto*) { return puzzle_status{PUZZLE_FAILED}; }));
  const Board board = ParseBoard("8 6 7/2 5 4/3 0 1");
  const auto solve = [&](const Conditions& conditions) {
    return InJob(
        [&](RequestContext& context) { return Search(context, {board, conditions}).Run(); });
  };
  const Goal last({3, 3}, StandardGoal::kLast), rows({3, 3}, StandardGoal::kRows);
  EXPECT_THAT([&] { solve({last}); }, ThrowsMessage<Failure>(HasSubstr("old failed")));
  EXPECT_TRUE(solve({last, nullptr, Metric::kSlides}).optimal());
  EXPECT_TRUE(solve({rows}).optimal());
  EXPECT_THAT([&] { solve({last, Named("old"), Metric::kSlides}); },
              ThrowsMessage<Failure>(HasSubstr("takes no board in the metric slides")));
  EXPECT_THAT([&] { solve({rows, Named("old")}); },
              ThrowsMessage<Failure>(HasSubstr("takes no board with identical tiles")));
}

}  // namespace
}  // namespace puzzle::daemon
