// Checks that a call is refused, and that the message names the cause.
#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string_view>

#include "roost/error.hpp"

namespace roost::test {

inline testing::AssertionResult mentions(std::string_view message, std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) {
    if (message.find(part) == std::string_view::npos) {
      return testing::AssertionFailure() << '"' << part << "\" is missing from: " << message;
    }
  }
  return testing::AssertionSuccess();
}

/// Use as EXPECT_TRUE(refuses([&] { ... }, {"column[3]", "900"})).
template <class Expected = InputError, class Call>
testing::AssertionResult refuses(const Call& call, std::initializer_list<std::string_view> parts) {
  try {
    static_cast<void>(call());
  } catch (const Expected& error) {
    return mentions(error.what(), parts);
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace roost::test
