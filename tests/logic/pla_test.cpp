// The PLA format, and roost minimize.
#include "roost/pla.hpp"

#include "cli/process.hpp"
#include "logic/brute_force.hpp"

namespace roost::test {
namespace {

LogicFunction parsed(const std::string& text) { return io::read_pla(Scratch().write("f.pla", text)); }

TEST(Pla, TheTypeSaysWhatEachValueMeans) {
  const std::map<std::string, std::string> tables{{"f", "1000"},   {"fd", "10-0"}, {"fr", "10--"},
                                                  {"fdr", "10--"}, {"r", "1011"},  {"dr", "10-1"}};
  const std::string terms = ".i 2\n.o 1\n00 1\n01 0\n10 -\n11 ~\n";
  for (const auto& [type, table] : tables) {
    EXPECT_EQ(table_of(parsed(std::string(terms).append(".type ").append(type))), Table{table}) << type;
  }
  EXPECT_EQ(table_of(parsed(terms)), Table{"10-0"});
  EXPECT_EQ(table_of(parsed(".phase 0\n" + terms)), Table{"01-1"});
}

TEST(Pla, OtherSpellingsGiveTheSameFunction) {
  for (const char* text : {
           ".i 3\n.o 2\n1-0 1-\n011 01\n.e\nanything",
           "\xEF\xBB\xBF.I 3\r\n.O 2\r\n.OB f g\r\n\r\n1x0\t1X\r\n011\t01\r\n.END",
           "An adder\n# comment\n.i 3 # inputs\n.o 2\n.p 2\n120|42 # first\n01134",
           ".i,3\n.o;2\n1,-,0,1,-\n,,,,\n0;1;1;0;1\n",
           ".i 3\n.o 2\n.ilb a b\n  c\n1-\n0 1\n-\n011\n01\n",
       }) {
    EXPECT_EQ(table_of(parsed(text)), (Table{"00001010", "0001-0-0"})) << text;
  }
}

TEST(Pla, MistakesAreNamedWithTheirLine) {
  const auto refused = [](const std::string& text, std::initializer_list<std::string_view> parts) {
    return refuses([&] { return parsed(text); }, parts);
  };
  const std::string head = ".i 4\n.o 2\n";
  EXPECT_TRUE(refused("", {"f.pla", "inputs is missing"}));
  EXPECT_TRUE(refused(".i 2\n01 1\n", {"line 2", "outputs is missing"}));
  EXPECT_TRUE(refused(".i 1e15\n", {"line 1", "4096"}));
  EXPECT_TRUE(refused(head + "010 11\n0101 11\n", {"line 4", "4 inputs and 2 outputs"}));
  EXPECT_TRUE(refused(head + "01 1\n10 1\n", {"line 4", "4 inputs and 2 outputs"}));
  EXPECT_TRUE(refused(head + "01011 1\n", {"line 3"}));
  EXPECT_TRUE(refused(head + "0101 1", {"the last term has 5 values"}));
  EXPECT_TRUE(refused(head + "01o1 11\n", {"line 3", "'o'"}));
  EXPECT_TRUE(refused(head + "0101 17\n", {"line 3", "'7'"}));
  EXPECT_TRUE(refused(head + ".p 2\n0101 11\n", {"promises 2", "cut short"}));
  EXPECT_TRUE(refused(head + ".ilb a b\n", {".ilb has 2", "4 inputs"}));
  EXPECT_TRUE(refused(head + ".phase 1\n", {".phase has 1"}));
  EXPECT_TRUE(refused(head + ".type esop\n", {"line 3", "'esop'"}));
  EXPECT_TRUE(refused(head + ".i 5\n", {"line 3", "twice"}));
  EXPECT_TRUE(refused(".mv 3 1 4 2\n", {"'.mv' is not supported"}));
}

TEST(Pla, WhatIsWrittenReadsBack) {
  LogicFunction function = parsed(".i 2\n.o 2\n.ilb a<0> b#\n.ob f g\n.phase 10\n1- 10\n-1 11\n");
  const Cubes cover = minimize(function).cover;
  const std::string text = ".i 2\n.o 2\n.ilb a<0> b#\n.ob f g\n#.phase 10\n.p 3\n-0 01\n-1 10\n1- 10\n.e\n";
  EXPECT_EQ(io::pla_text(function, cover), text);
  const Scratch scratch;
  io::write_pla(scratch.path("f.pla.gz"), function, cover);
  const LogicFunction again = io::read_pla(scratch.path("f.pla.gz"));
  EXPECT_TRUE(again.on == cover);
  EXPECT_EQ(again.input_names, function.input_names);

  function.output_names[1] = "g\n.e";
  EXPECT_TRUE(refuses([&] { io::write_pla(scratch.path("bad.pla"), function, cover); }, {".ob", "one word"}));
  EXPECT_EQ(scratch.names(), Args{"f.pla.gz"});
}

TEST(MinimizeCommand, PrintsAPlaAFormulaOrJson) {
  const Args minterms{"minimize", "--inputs", "3", "--minterms", "1, 3,", "6", "--dont-care", "7"};
  const auto with = [&](Args more) {
    more.insert(more.begin(), minterms.begin(), minterms.end());
    return run_roost(more);
  };
  const Outcome plain = with({});
  EXPECT_EQ(plain.status, 0);
  EXPECT_EQ(plain.out, ".i 3\n.o 1\n.p 2\n0-1 1\n11- 1\n.e\n");
  EXPECT_TRUE(mentions(plain.err, {"2 terms, proved minimal"}));
  EXPECT_EQ(with({"--formula", "--names", "a,b,c"}).out, "y0 = ~a & c | a & b\n");
  EXPECT_TRUE(mentions(with({"--show", "primes"}).out, {".p 3", "-11 1"}));
  const nlohmann::json facts = with({"--json", "--show", "essential"}).objects().at(0);
  EXPECT_EQ(facts["proved"], true);
  EXPECT_EQ(facts["primes"], 3);
  EXPECT_EQ(facts["cubes"], (Args{"0-1 1", "11- 1"}));

  const Scratch scratch;
  EXPECT_EQ(with({"-o", scratch.path("f.pla")}).out, "");
  EXPECT_EQ(run_roost({"minimize", scratch.path("f.pla")}).out, plain.out);
}

TEST(MinimizeCommand, SaysWhenACoverIsNotProved) {
  const Scratch scratch;
  const LogicFunction function = half_full(14);
  io::write_pla(scratch.path("f.pla"), function, function.on);
  const Outcome outcome = run_roost({"minimize", scratch.path("f.pla"), "--time-limit", "0.1"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(mentions(outcome.err, {"not proved minimal"}));
  EXPECT_TRUE(covers(parsed(outcome.out).on, function));
}

TEST(MinimizeCommand, WaitsForTheEssentialPrimesOnlyIfAsked) {
  const Scratch scratch;
  const LogicFunction function = scattered_terms(44, 1, 25, 6);
  io::write_pla(scratch.path("f.pla"), function, function.on);
  const Args call{"minimize", scratch.path("f.pla"), "--time-limit", "inf"};
  EXPECT_EQ(run_roost(call).err, "roost: 25 terms, proved minimal\n");
  Args asking = call;
  asking.insert(asking.end(), {"--show", "essential"});
  EXPECT_EQ(spelt(parsed(run_roost(asking).out).on), spelt(function.on));
}

TEST(MinimizeCommand, RefusesBadInput) {
  EXPECT_TRUE(is_bad_input(run_roost({"minimize"}), {"PLA", "--minterms"}));
  EXPECT_TRUE(is_bad_input(run_roost({"minimize", "--minterms", "1"}), {"--inputs"}));
  EXPECT_TRUE(is_bad_input(run_roost({"minimize", "--inputs", "2", "--minterms", "1,2x"}), {"'2x'"}));
  EXPECT_TRUE(is_bad_input(run_roost({"minimize", "--inputs", "2", "--minterms", "4"}), {"0 to 3"}));
  Scratch scratch;
  const std::string clash = scratch.write("clash.pla", ".i 1\n.o 1\n.type fr\n- 1\n0 0\n");
  EXPECT_TRUE(is_bad_input(run_roost({"minimize", clash}), {"clash.pla", "both 1 and 0"}));
}

}  // namespace
}  // namespace roost::test
