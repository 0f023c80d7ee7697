// Times comparisons through C++, on arrays that are on the device: roost_compare_bench [DIVISOR]
#include "roost/compare.hpp"

#include <random>

#include "compare/timing.hpp"

namespace roost::bench {

namespace {

std::vector<float> noise(unsigned seed) {
  std::minstd_rand random(seed);
  std::vector<float> values(1 << 20);
  for (float& value : values) value = std::uniform_real_distribution<float>(-1, 1)(random);
  return values;
}

void time_comparisons(const Device& device, std::size_t divisor) {
  const std::int64_t n = std::max<std::int64_t>((1 << 28) / divisor, 1 << 16);
  const DeviceArray a(device, 2 * n, noise(1)), b(device, 2 * n, noise(2));
  const DeviceArray<float> room(device, n);
  const auto row = [](const std::string& job, double bytes, const std::function<void()>& call) {
    const double ms = median_ms(call);
    std::printf("%-52s %9.4f %7.0f GB/s\n", job.c_str(), ms, bytes / ms / 1e6);
  };
  const auto view = [](const DeviceArray<float>& array, std::int64_t size, NumberType type = NumberType::float32) {
    return Numbers(array.first(0).data(), size, type);
  };
  const auto bytes = [&](std::size_t size) {
    return std::span(reinterpret_cast<std::uint8_t*>(room.first(0).data()), size);
  };
  const auto greater = [&](const Numbers& left, const Operand& right, const Marks& out) {
    compare(left, Relation::greater, right, out, device);
  };
  const std::string many = std::to_string(n) + " floats";
  const auto size = static_cast<double>(n);

  row("copy " + many, 8 * size, [&] {
    const detail::Call call(*device.context());
    device.context()->copy(room.first(n).data(), a.first(n).data(), 4 * n);
  });
  row("4096 floats to bytes", 9 * 4096, [&] { greater(view(a, 4096), view(b, 4096), bytes(4096)); });
  row(many + " to bytes", 9 * size, [&] { greater(view(a, n), view(b, n), bytes(n)); });
  row(many + " to floats", 12 * size, [&] { greater(view(a, n), view(b, n), room.first(n)); });
  row(many + " to bits", 8.125 * size, [&] { greater(view(a, n), view(b, n), PackedBits{bytes((n + 7) / 8)}); });
  row(many + " to a count", 8 * size, [&] { count_where(view(a, n), Relation::greater, view(b, n), device); });
  row(many + " against a scalar", 5 * size, [&] { greater(view(a, n), 0.5, bytes(n)); });
  row(many + ", unaligned", 9 * size, [&] { greater(a.first(n + 1).subspan(1), b.first(n + 2).subspan(2), bytes(n)); });
  for (const auto& [type, width] : {std::pair{NumberType::uint8, 1},
                                    {NumberType::float64, 8},
                                    {NumberType::complex64, 8},
                                    {NumberType::complex128, 16}}) {
    const std::int64_t count = n / ((width + 7) / 8);
    row(std::to_string(count) + " " + std::string(name(type)) + " to bytes",
        (2.0 * width + 1) * static_cast<double>(count),
        [&] { greater(view(a, count, type), view(b, count, type), bytes(count)); });
  }

  const auto spectra = [&](NumberType type, int width, std::int64_t length, std::int64_t samples,
                           Window window = Window::rectangular) {
    SpectrumComparison comparison(length, {window}, device);
    const Numbers left = view(a, samples / length * length, type), right = view(b, left.size, type);
    const std::int64_t bins = comparison.bins(left);
    row("spectra, " + std::to_string(samples / length) + " x " + std::to_string(length) + " " +
            std::string(name(type)) + ", " + std::string(name(window)),
        static_cast<double>(2 * left.size * width + bins), [&] { comparison.compare(left, right, bytes(bins)); });
  };
  spectra(NumberType::complex64, 8, 4096, 4096);
  for (const int length : {4096, 256, 1024, 8192, 65536, 1000}) spectra(NumberType::complex64, 8, length, n);
  spectra(NumberType::complex64, 8, 4096, n, Window::hann);
  spectra(NumberType::float32, 4, 4096, n);
  spectra(NumberType::float64, 8, 4096, n);
  spectra(NumberType::complex128, 16, 4096, n / 2);
}

}  // namespace

}  // namespace roost::bench

int main(int argc, char** argv) { return roost::bench::run(argc, argv, roost::bench::time_comparisons); }
