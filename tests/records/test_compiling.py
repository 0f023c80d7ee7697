"""What the compiler says about records that cannot travel, and the example."""

import subprocess
from pathlib import Path

INCLUDE = Path(__file__).parents[2] / "include"

SOURCE = """
#include <roost/records.hpp>
struct Inner { const char* name; };
struct Pointing { int id; std::vector<Inner> inner; };
struct Unlisted { Unlisted() {} int id; };
struct Partly { int id, other; using roost_fields = roost::Fields<&Partly::id>; };
struct Derived : Partly { int more; };
void send() {
  roost::Records{std::vector<Derived>(1)};
  roost::Records{std::vector<Pointing>(1)};
  roost::Records{std::vector<Unlisted>(1)};
  roost::Records(std::vector<Partly>(1)).view()[0].get<&Partly::other>();
}
"""


def test_the_compiler_names_the_remedy():
    command = ["g++", "-std=c++20", "-fsyntax-only", "-I", INCLUDE, "-x", "c++", "-"]
    done = subprocess.run(command, input=SOURCE, capture_output=True, text=True)
    messages = "".join(line for line in done.stderr.splitlines() if "static assertion failed" in line)
    assert "raw pointer" in messages and "use a std::string, a std::vector or an index" in messages
    assert "list its fields with `using roost_fields" in messages
    assert "inherits roost_fields" in messages
    assert "not among the record's roost::Fields" in messages


def test_the_example_finds_the_eight_primes(build):
    lines = subprocess.check_output([build / "implicants"], text=True).splitlines()[1:]
    found = {info: sorted(map(int, includes.split(","))) for info, includes in map(str.split, lines)}
    assert found == {
        "0-0-0": [0, 2, 8, 10],
        "0001-": [2, 3],
        "-1000": [8, 24],
        "01-10": [10, 14],
        "0111-": [14, 15],
        "-1111": [15, 31],
        "10110": [22],
        "11-11": [27, 31],
    }
