// JSON, JSON Lines, CSV and TSV.
#include "tests/client/reading.h"

namespace puzzle::cli {
namespace {

TEST(Json, FindsTheBoardUnderEachOfItsNames) {
  for (const char* name :
       {"board", "Tiles", "state", "startState", "START_STATE", "grid", "puzzle", "matrix"}) {
    ExpectEach({fmt::format(R"({{"{}": "4 0 2/5 1 3", "id": 2}})", name),
                fmt::format(R"({{"id": 2, "{}": [[4, null, 2], [5, 1, 3]]}})", name)},
               {kSix});
  }
  ExpectEach(
      {R"({"puzzle": 7, "tiles": [4,0,2,5,1,3], "width": 3})", R"({"rows": 2, "tiles": "402513"})",
       R"({"tiles": [[4.0, NaN, 2.0], [5.0, 1.0, 3.0]]})", "```json\n{\"grid\": \"402/513\"}\n```",
       R"({"size": "3x2", "tiles": ["4","","2","5","1","3"]})",
       R"({"board": {"width": 3, "height": 2, "tiles": [4,0,2,5,1,3]}})"},
      {kSix});
  ExpectEach({R"({"blank": 8, "tiles": [1,2,4,0,8,3,6,7,5]})",
              R"({"blank": 4, "tiles": [2,3,5,1,0,4,7,8,6]})"},
             {kNine});
}

TEST(Json, ReadsListsAndWrappers) {
  ExpectEach(
      {R"(["235104786", "123468750"])", R"([{"board": "235104786"}, {"board": "123468750"},])",
       "{\"board\": \"235104786\"}\n\n# Next\n{\n \"board\":\n  \"123468750\"\n}\n",
       R"({"name": "set", "levels": [{"grid": "235104786"}, {"grid": "123468750"}]})",
       R"({"boards": [[2,3,5,1,0,4,7,8,6], [1,2,3,4,6,8,7,5,0]]})",
       "235104786\n{\"board\": \"123468750\"}"},
      {kNine, kOther});
  ExpectEach(
      {R"({"goal": "first", "set": [{"board": "1023"}, {"board": "1023", "goal": "1230"}]})"},
      {"1 0/2 3 to first", "1 0/2 3 to 1 2/3 0"});
}

TEST(Json, KeepsTheOtherFields) {
  const Reading reading = ReadWhole(
      R"({"id": 12345678901234567890, "board": "4 0 2/5 1 3", "target": [0,1,2,3,4,5], "moves": ["up"], "notation": "tile", "tag": 1})");
  EXPECT_THAT(Show(reading), ElementsAre("4 0 2/5 1 3 to 0 1 2/3 4 5"));
  const Record& record = reading.records.at(0);
  EXPECT_EQ(record.id, "12345678901234567890");
  EXPECT_TRUE(record.id_is_number);
  EXPECT_EQ(record.moves, R"(["up"])");
  EXPECT_EQ(record.notation, Notation::kTile);
  EXPECT_THAT(reading.notes, ElementsAre(R"(line 1: ignored fields: "tag")"));
}

TEST(Json, RefusesWhatIsNotClear) {
  for (const auto& [text, words] :
       {std::pair(R"({"from": "1023", "to": "1230"})", "--column"),
        {R"({"board": "1023", "start": "1230"})", "--column"},
        {R"({"a": ["235104786", "235104786"], "b": ["123468750", "123468750"]})", "--column"},
        {R"({"board": "1123", "state": "1230"})", "twice"},
        {R"({"board": "1023", "goal": "1123"})", "in the goal"},
        {R"({"board": "1023", "goal": {"tiles": "1230"}})", "in the goal"},
        {R"({"board": "4 0 2/5 1 3", "width": 2})", "WIDTHxHEIGHT"},
        {R"({"a": "123456780", "b": "113425786"})", "--column"},
        {R"({"id": 3})", "no field"},
        {R"({"board": "1023")", "not JSON"}}) {
    EXPECT_THAT(Read(text), ElementsAre(Fault(1, words))) << text;
  }
  EXPECT_THAT(Read("[{\"board\": 1 0},\n {\"board\": \"1023\"}]"),
              ElementsAre(Fault(1, "not JSON"), "1 0/2 3"));
  ExpectEach({R"({"from": "1023", "to": "1230"})"}, {"1 0/2 3"}, {.column = "From"});
  EXPECT_THAT(Read("{\"a\":" + std::string(1'000'000, '[')), ElementsAre(Fault(1, "not JSON")));
}

TEST(Table, ReadsWhatSpreadsheetsSave) {
  for (const char* text :
       {"id,board\na,\"2,3,5,1,0,4,7,8,6\"\nb,1 2 3/4 6 8/7 5 0\n",
        "\uFEFFsep=;\r\nMy boards;;\r\n;;\r\nID;State;\r\na;235104786;\r\n;;\r\nb;123468750;\r\n",
        "board\tid\n[2, 3, 5, 1, 0, 4, 7, 8, 6]\ta\n\"1 2 3\n4 6 8\n7 5 0\"\tb",
        "id,board\na,2,3,5,1,0,4,7,8,6\nboard,id\n123468750,b",
        "| id | board |\n|---|---|\n| a | 235104786 |\n| b | 123468750 |"}) {
    EXPECT_THAT(Read(text), ElementsAre(kNine, kOther)) << text;
    EXPECT_THAT(Ids(text), ElementsAre("a", "b")) << text;
  }
  EXPECT_THAT(Ids("id,board\n\"say \"\"hi\"\", then\ngo\",1023\n'=1,1023\n'tis,1023"),
              ElementsAre("say \"hi\", then\ngo", "=1", "'tis"));
}

TEST(Table, TakesTheColumnThatIsNamed) {
  ExpectEach({"nr cfg len\n1 235104786 8", "cfg,board\n235104786,1230",
              "id,cfg,b,c,d,e,f,g,h,i,len\n1,2,3,5,1,0,4,7,8,6,8"},
             {kNine}, {.column = "cfg"});
  ExpectEach({"nr,cfg\n1,235104786", "My boards\n1 235104786 8", "7 2 3 5 1 0 4 7 8 6 41 57"},
             {kNine}, {.column = "2"});
  EXPECT_THAT(Read("235104786", {.column = "cfg"}), ElementsAre(Fault(1, "--column")));
}

TEST(Table, ReadsWhatPandasSaves) {
  EXPECT_THAT(ReadWhole(",0,1,2,3,4,5,6,7,8\n,2,3,5,1,0,4,7,8,6").notes,
              ElementsAre("line 1: read as a header"));
  ExpectEach({",0,1,2,3,4,5,6,7,8\n0,2,3,5,1,0,4,7,8,6\n1,1,2,3,4,6,8,7,5,0"}, {kNine, kOther});
  ExpectEach({",initial_state,final_state\n0,1023,0123"}, {"1 0/2 3 to 0 1/2 3"});
}

TEST(Table, KeepsABadRowInItsPlace) {
  const char* text =
      "id,board,goal\na,\"1 0/2 3,first\nb,\"1 0/2 3\",first\nc,1023\nd,,\ne,1023,first,more";
  EXPECT_THAT(Read(text),
              ElementsAre(Fault(2, "quote"), "1 0/2 3 to first", Fault(4, "number of fields"),
                          Fault(5, "empty"), Fault(6, "number of fields")));
  EXPECT_THAT(Ids(text), ElementsAre("", "b", "c", "d", "e"));
}

TEST(Table, ReadsUtf16InEitherByteOrder) {
  for (const bool is_big_endian : {false, true}) {
    std::string bytes;
    for (const char16_t unit : std::u16string_view(u"\uFEFFid\tboard\r\nü😀\t1023\r\n")) {
      bytes += {static_cast<char>(is_big_endian ? unit >> 8 : unit),
                static_cast<char>(is_big_endian ? unit : unit >> 8)};
    }
    EXPECT_THAT(Ids(bytes), ElementsAre("ü😀"));
  }
}

}  // namespace
}  // namespace puzzle::cli
