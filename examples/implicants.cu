// Quine and McCluskey's method on records with strings, each round shared by two devices. With one GPU those are two
// streams on it, and with none they are the CPU twice.
#include <cstdio>
#include <map>
#include <roost/records.hpp>
#include <roost/several.hpp>
#include <string>
#include <vector>

struct implicant {
  std::string info;      // 0, 1 or - for each input
  std::string includes;  // its minterms, as "0,2"
  int weight;            // the ones in info
  bool mark;             // set once it has merged, so it is no prime
};

// Merges each of the part's own terms with the terms that have one more 1. Returns their marks, and writes to `merged`
// a record for each term and input, marked if the term could merge there.
std::vector<implicant> merge(const roost::Part& part, const std::vector<implicant>& terms,
                             std::vector<implicant>& merged) {
  const std::size_t inputs = terms[0].info.size();
  // A kernel can change the characters of a string but not its length, so the results start with room for both halves.
  std::size_t longest = 0;
  for (const implicant& term : terms) longest = std::max(longest, term.includes.size());
  const implicant blank{std::string(inputs, ' '), std::string(2 * longest + 1, ' '), 0, false};

  const roost::Records all(terms, part.device);
  const roost::Records results(std::vector(part.size() * inputs, blank), part.device);
  const auto term = all.view();
  const auto result = results.view();
  const std::size_t first = part.begin;

  roost::for_each(part.device, part.size(), [=] ROOST_HOST_DEVICE(std::size_t k) {
    const auto own = term[first + k];
    const auto info = own.get<&implicant::info>();
    for (std::size_t j = 0; j < term.size(); ++j) {
      const auto other = term[j].get<&implicant::info>();
      std::size_t differences = 0, at = 0;
      for (std::size_t i = 0; i < inputs; ++i) {
        if (info[i] == other[i]) continue;
        differences += info[i] == '-' || other[i] == '-' ? 2 : 1;
        at = i;
      }
      if (differences != 1) continue;
      own.get<&implicant::mark>() = true;
      if (term[j].get<&implicant::weight>() < own.get<&implicant::weight>()) continue;

      const auto joint = result[k * inputs + at];
      for (std::size_t i = 0; i < inputs; ++i) joint.get<&implicant::info>()[i] = i == at ? '-' : info[i];
      char* out = joint.get<&implicant::includes>().data();
      for (const char c : own.get<&implicant::includes>()) *out++ = c;
      *out++ = ',';
      for (const char c : term[j].get<&implicant::includes>()) *out++ = c;
      joint.get<&implicant::weight>() = own.get<&implicant::weight>();
      joint.get<&implicant::mark>() = true;
    }
  });
  merged = results.to_vector();
  return all.to_vector();
}

int main() try {
  std::vector<implicant> terms;
  for (const int minterm : {0, 2, 3, 8, 10, 14, 15, 22, 24, 27, 31}) {
    implicant term{"", std::to_string(minterm), 0, false};
    for (int bit = 4; bit >= 0; --bit) {
      term.info += static_cast<char>('0' + (minterm >> bit & 1));
      term.weight += minterm >> bit & 1;
    }
    terms.push_back(term);
  }

  std::vector<roost::Device> devices = roost::every_gpu();
  if (devices.size() == 1) devices.push_back(devices[0].another());
  std::printf("primes, from %s and %s:\n", devices[0].name().c_str(), devices[1].name().c_str());

  while (!terms.empty()) {
    std::vector<std::vector<implicant>> merged(devices.size()), marked(devices.size());
    roost::on_each(devices, terms.size(), [&](const roost::Part& part) {
      const std::vector<implicant> all = merge(part, terms, merged[part.index]);
      marked[part.index].assign(part.slice(all).begin(), part.slice(all).end());
    });

    std::map<std::string, implicant> next;
    for (std::size_t k = 0; k < devices.size(); ++k) {
      for (const implicant& term : marked[k]) {
        if (!term.mark) std::printf("%s  %s\n", term.info.c_str(), term.includes.c_str());
      }
      for (implicant& term : merged[k]) {
        term.includes.erase(term.includes.find_last_not_of(' ') + 1);
        if (term.mark) next.emplace(term.info, implicant{term.info, term.includes, term.weight, false});
      }
    }
    terms.clear();
    for (const auto& [info, term] : next) terms.push_back(term);
  }
} catch (const roost::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
