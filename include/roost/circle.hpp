// Fits circles to points in a plane, or near a plane in space.
//
// Arrays may be pageable, pinned or on the GPU. Opening a GPU takes milliseconds, so keep a Device and pass it to calls
// that repeat. Points that give no circle are reported by a status; only malformed arguments throw.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "roost/arrays.hpp"
#include "roost/device.hpp"

namespace roost {

/// A view of points, made by `xy` or `xyz`.
struct Points {
  int dimensions = 2;
  /// An array for each coordinate, or one alone that holds whole points.
  std::array<Values, 3> coordinates;
  bool interleaved = true;
  /// Empty, or one for each point. A point of weight zero is left out, whatever its coordinates.
  Values weights;

  [[nodiscard]] std::int64_t size() const { return coordinates[0].size() / (interleaved ? dimensions : 1); }
  [[nodiscard]] Points weighted(const Values& each) const { return {dimensions, coordinates, interleaved, each}; }
};

/// From x0, y0, x1, y1, ...
inline Points xy(const Values& pairs) { return {2, {pairs}}; }
inline Points xy(const Values& x, const Values& y) { return {2, {x, y}, false}; }
inline Points xyz(const Values& triples) { return {3, {triples}}; }
inline Points xyz(const Values& x, const Values& y, const Values& z) { return {3, {x, y, z}, false}; }

/// How points divide into sets that follow one another.
struct PointSets {
  Indices start;            ///< where each set starts, and then the number of points
  std::int64_t length = 0;  ///< or else the points in every set
};
inline PointSets sets_from(const Indices& start) { return {.start = start}; }
inline PointSets sets_of(std::int64_t length) { return {.length = length}; }

enum class CircleMethod : std::uint8_t {
  geometric,     ///< least squares of the distances to the circle
  taubin,        ///< algebraic, and close to the geometric fit
  kasa,          ///< algebraic: the linear least-squares system, which shrinks circles on short arcs
  robust,        ///< the geometric fit of the points that are not outliers
  minimum_zone,  ///< midway between the two closest concentric circles that have all points between them
  inscribed,     ///< the largest that the points surround
  circumscribed  ///< the smallest that holds all points
};
std::string_view name(CircleMethod method);

enum class CircleStatus : std::uint8_t {
  ok,
  too_few_points,
  coincident,
  collinear,   ///< to within the precision of the coordinates, or no circle fits better than a line
  not_finite,  ///< a coordinate is NaN, infinite or past 1e70, or a weight is infinite
  bad_weight,  ///< negative or NaN
  open_arc,    ///< the points do not surround an inscribed circle
  not_converged
};
std::string_view name(CircleStatus status);

/// Unless the status is `ok`, all numbers are zero.
struct Circle {
  std::array<double, 3> center{};
  double radius = 0;
  /// Of the least-squares plane, with its largest component positive. For points in 2-D it is (0, 0, 1).
  std::array<double, 3> normal{};
  std::int64_t points = 0;  ///< those that count: not of weight zero, and not outliers
  CircleStatus status = CircleStatus::ok;
};

/// Distances are measured in the circle's plane, and are positive outside it.
struct alignas(16) CircleFit : Circle {
  double rms = 0;
  double min_distance = 0, max_distance = 0;
  /// Standard errors, as for least squares with noise estimated from the distances. Zero for three points.
  std::array<double, 3> center_error{};
  double radius_error = 0;
  /// The spread of the points along the normal.
  double flatness = 0;
};

struct CircleOptions {
  CircleMethod method = CircleMethod::geometric;
  /// For the robust method: how far from the circle an outlier is. With 0 it follows from the noise, and most points
  /// must be good.
  double outlier_distance = 0;
  /// For the robust method: if not empty, gets 1 for each outlier and 0 for every other point.
  std::span<std::uint8_t> outliers;
  /// For the algebraic methods: false saves the second pass, and leaves all but the Circle's own fields zero.
  bool distances = true;
};

CircleFit fit_circle(const Points& points, const CircleOptions& options = {}, const Device& device = Device::best());

/// A circle for each set, into an array that may be on the GPU. A set that fails does not affect the others.
void fit_circles(const Points& points, const PointSets& sets, std::span<CircleFit> out,
                 const CircleOptions& options = {}, const Device& device = Device::best());
std::vector<CircleFit> fit_circles(const Points& points, const PointSets& sets, const CircleOptions& options = {},
                                   const Device& device = Device::best());

/// An algebraic fit that takes its points in pieces. It reads each point once and keeps only a few sums.
class CircleAccumulator {
 public:
  explicit CircleAccumulator(const Device& device = Device::best());
  CircleAccumulator(CircleAccumulator&&) noexcept;
  CircleAccumulator& operator=(CircleAccumulator&&) noexcept;
  ~CircleAccumulator();

  /// All pieces have the same dimensions. A piece with a bad coordinate or weight throws InputError, and adds nothing.
  void add(const Points& points);
  /// The circle so far, by `taubin` or `kasa`.
  [[nodiscard]] Circle circle(CircleMethod method = CircleMethod::taubin) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace roost
