#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "client/failure.h"
#include "client/output/drawing.h"
#include "client/output/words.h"
#include "engines/puzzle/goal.h"

namespace puzzle::cli {
namespace {

TEST(Words, RoundsToThreeDigits) {
  EXPECT_EQ(Duration(0.000012), "12 us");
  EXPECT_EQ(Duration(0.0009996), "1.00 ms");
  EXPECT_EQ(Duration(0.01234), "12.3 ms");
  EXPECT_EQ(Duration(3600), "3600 s");
  EXPECT_EQ(Bytes(3 << 19), "1.50 MiB");
  EXPECT_EQ(Rounded(123'456'789), "123 M");
  EXPECT_EQ(Count(1, "move"), "1 move");
  EXPECT_EQ(Count(181'440, "board"), "181,440 boards");
}

TEST(Words, KeepsABarInItsFrame) {
  EXPECT_EQ(Bar(0.25), "[#####---------------]  25%");
  EXPECT_EQ(Bar(-1), Bar(0));
  EXPECT_EQ(Bar(7), "[####################] 100%");
}

TEST(Words, KeepsTextAsText) {
  EXPECT_EQ(Printable("it's \"a\\b\"\n\x1B"), R"(it's "a\b"\n\x1b)");
  EXPECT_EQ(Printable("café \xE9 \u009B \xE2\x80\xAE"), R"(café \xe9 \xc2\x9b \xe2\x80\xae)");
  EXPECT_EQ(Quote(std::string(500, 'z')), '"' + std::string(60, 'z') + "...\"");
  EXPECT_EQ(Tabulate({{"a", "1"}, {"bcd", "234"}}, "<>"), "a      1\nbcd  234\n");
}

TEST(Svg, SlidesATileFromItsCellToTheBlanks) {
  const Board board({2, 2}, std::vector<uint32_t>{1, 2, 0, 3});
  const std::string svg =
      AnimateSvg(board, std::vector<Push>{{Move::kRight}}, SolvedBoard({2, 2}), 1, "1 move");
  EXPECT_THAT(svg,
              testing::ContainsRegex(R"(@keyframes t3\{37.50%\{transform:translate\(64px,64px\))"
                                     R"([^%]*57.50%\{transform:translate\(0px,64px\))"));
  EXPECT_THAT(svg, testing::Not(testing::HasSubstr("@keyframes t0")));
}

TEST(Svg, RefusesMoreMovesThanABrowserPlays) {
  EXPECT_THROW(AnimateSvg(SolvedBoard({2, 2}), std::vector<Push>(kMaxSvgMoves + 1),
                          SolvedBoard({2, 2}), 1, ""),
               UsageError);
}

}  // namespace
}  // namespace puzzle::cli
