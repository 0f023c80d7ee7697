// Finds the fields of a record type. Include roost/records.hpp.
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>

namespace roost {

/// Lists the fields of a class that is no aggregate, as in `using roost_fields = roost::Fields<&A::x, &A::y>;`.
template <auto... Members>
struct Fields {
  using roost_fields = Fields;

  template <class T>
  static constexpr auto of(T& record) {
    return std::tie(record.*Members...);
  }
};

/// For a class that you cannot edit: `template <> struct roost::FieldsOf<A> : roost::Fields<&A::x, &A::y> {};`
template <class T>
struct FieldsOf {};

namespace detail::records {

/// Whether a base class of T, which owns this member, has the same list. T's own members would then be lost.
template <class T, class Member, class Owner>
constexpr bool shares_list(Member Owner::* /*member*/) {
  return !std::is_same_v<T, Owner> &&
         requires { requires std::is_same_v<typename Owner::roost_fields, typename T::roost_fields>; };
}
template <class T, auto... Members>
constexpr bool inherits_list(Fields<Members...> /*list*/) {
  return (shares_list<T>(Members) || ...);
}

}  // namespace detail::records

template <class T>
  requires requires { typename T::roost_fields; }
struct FieldsOf<T> : T::roost_fields {
  static_assert(!detail::records::inherits_list<T>(typename T::roost_fields()),
                "this class inherits roost_fields, which lacks its own members; give it a list of its own");
};

namespace detail::records {

// C++20 can take an aggregate apart only into a written list of names. The most empty braces that initialise one tell
// how long that list must be.
#define ROOST_FIELDS_1(f) f(0)
#define ROOST_FIELDS_2(f) ROOST_FIELDS_1(f), f(1)
#define ROOST_FIELDS_3(f) ROOST_FIELDS_2(f), f(2)
#define ROOST_FIELDS_4(f) ROOST_FIELDS_3(f), f(3)
#define ROOST_FIELDS_5(f) ROOST_FIELDS_4(f), f(4)
#define ROOST_FIELDS_6(f) ROOST_FIELDS_5(f), f(5)
#define ROOST_FIELDS_7(f) ROOST_FIELDS_6(f), f(6)
#define ROOST_FIELDS_8(f) ROOST_FIELDS_7(f), f(7)
#define ROOST_FIELDS_9(f) ROOST_FIELDS_8(f), f(8)
#define ROOST_FIELDS_10(f) ROOST_FIELDS_9(f), f(9)
#define ROOST_FIELDS_11(f) ROOST_FIELDS_10(f), f(10)
#define ROOST_FIELDS_12(f) ROOST_FIELDS_11(f), f(11)
#define ROOST_FIELDS_13(f) ROOST_FIELDS_12(f), f(12)
#define ROOST_FIELDS_14(f) ROOST_FIELDS_13(f), f(13)
#define ROOST_FIELDS_15(f) ROOST_FIELDS_14(f), f(14)
#define ROOST_FIELDS_16(f) ROOST_FIELDS_15(f), f(15)
#define ROOST_FIELDS_17(f) ROOST_FIELDS_16(f), f(16)
#define ROOST_FIELDS_18(f) ROOST_FIELDS_17(f), f(17)
#define ROOST_FIELDS_19(f) ROOST_FIELDS_18(f), f(18)
#define ROOST_FIELDS_20(f) ROOST_FIELDS_19(f), f(19)
#define ROOST_FIELDS_21(f) ROOST_FIELDS_20(f), f(20)
#define ROOST_FIELDS_22(f) ROOST_FIELDS_21(f), f(21)
#define ROOST_FIELDS_23(f) ROOST_FIELDS_22(f), f(22)
#define ROOST_FIELDS_24(f) ROOST_FIELDS_23(f), f(23)
#define ROOST_FIELDS_25(f) ROOST_FIELDS_24(f), f(24)
#define ROOST_FIELDS_26(f) ROOST_FIELDS_25(f), f(25)
#define ROOST_FIELDS_27(f) ROOST_FIELDS_26(f), f(26)
#define ROOST_FIELDS_28(f) ROOST_FIELDS_27(f), f(27)
#define ROOST_FIELDS_29(f) ROOST_FIELDS_28(f), f(28)
#define ROOST_FIELDS_30(f) ROOST_FIELDS_29(f), f(29)
#define ROOST_FIELDS_31(f) ROOST_FIELDS_30(f), f(30)
#define ROOST_FIELDS_32(f) ROOST_FIELDS_31(f), f(31)
#define ROOST_FIELDS_33(f) ROOST_FIELDS_32(f), f(32)
#define ROOST_BRACES(k) \
  {                     \
  }
#define ROOST_NAME(k) field_##k
#define ROOST_TIE(count)                                                    \
  else if constexpr (requires { T{ROOST_FIELDS_##count(ROOST_BRACES)}; }) { \
    auto& [ROOST_FIELDS_##count(ROOST_NAME)] = record;                      \
    return std::tie(ROOST_FIELDS_##count(ROOST_NAME));                      \
  }

/// A tuple of references to the fields, which is empty if they cannot be found.
template <class Record>
constexpr auto fields_of([[maybe_unused]] Record& record) {
  using T = std::remove_const_t<Record>;
  if constexpr (requires { typename FieldsOf<T>::roost_fields; }) {
    return FieldsOf<T>::of(record);
  } else if constexpr (!std::is_aggregate_v<T> || requires { T{ROOST_FIELDS_33(ROOST_BRACES)}; }) {
    return std::tuple<>();
  }
  // clang-format off
  ROOST_TIE(32) ROOST_TIE(31) ROOST_TIE(30) ROOST_TIE(29) ROOST_TIE(28) ROOST_TIE(27) ROOST_TIE(26) ROOST_TIE(25)
  ROOST_TIE(24) ROOST_TIE(23) ROOST_TIE(22) ROOST_TIE(21) ROOST_TIE(20) ROOST_TIE(19) ROOST_TIE(18) ROOST_TIE(17)
  ROOST_TIE(16) ROOST_TIE(15) ROOST_TIE(14) ROOST_TIE(13) ROOST_TIE(12) ROOST_TIE(11) ROOST_TIE(10) ROOST_TIE(9)
  ROOST_TIE(8) ROOST_TIE(7) ROOST_TIE(6) ROOST_TIE(5) ROOST_TIE(4) ROOST_TIE(3) ROOST_TIE(2) ROOST_TIE(1)
  else return std::tie();
  // clang-format on
}

#undef ROOST_TIE
#undef ROOST_NAME
#undef ROOST_BRACES

template <class T>
using FieldTuple = decltype(fields_of(std::declval<T&>()));
template <class T>
inline constexpr std::size_t field_count = std::tuple_size_v<FieldTuple<T>>;
template <class T, std::size_t K>
using FieldType = std::remove_reference_t<std::tuple_element_t<K, FieldTuple<T>>>;

/// Gives a record's fields addresses at compile time, with no record made.
template <class T>
union Unmade {
  char nothing = 0;
  T record;
  constexpr Unmade() {}
  constexpr ~Unmade() {}
};

/// Which field the member is, or their count if it is none of them.
template <class T, auto Member, std::size_t... K>
constexpr std::size_t find_field(std::index_sequence<K...> /*all*/) {
  Unmade<T> unmade;
  const auto fields = fields_of(unmade.record);
  const void* const addresses[] = {&std::get<K>(fields)...};
  std::size_t index = 0;
  while (index < sizeof...(K) && addresses[index] != &(unmade.record.*Member)) ++index;
  return index;
}

template <class T, auto Member>
inline constexpr std::size_t field_index = find_field<T, Member>(std::make_index_sequence<field_count<T>>());

}  // namespace detail::records
}  // namespace roost
