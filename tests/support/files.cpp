#include "support/files.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace roost::test {

namespace fs = std::filesystem;

fs::path shared_data() {
  const char* named = std::getenv("ROOST_DATA");
  return named != nullptr ? named : ROOST_DEFAULT_DATA;
}

std::vector<std::map<std::string, std::string>> shared_index(const std::string& folder) {
  const auto lines = split(read_file(shared_data() / folder / "index.tsv"), '\n');
  const auto names = split(lines.at(0), '\t');
  std::vector<std::map<std::string, std::string>> rows(lines.size() - 1);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto cells = split(lines[i + 1], '\t');
    for (std::size_t j = 0; j < cells.size(); ++j) rows[i][names.at(j)] = cells[j];
  }
  return rows;
}

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

Scratch::Scratch() {
  std::string name = fs::temp_directory_path() / "roost-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  folder_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, std::string_view bytes) {
  std::ofstream(path(name), std::ios::binary) << bytes;
  return path(name);
}

std::vector<std::string> Scratch::names() const {
  std::vector<std::string> found;
  for (const auto& entry : fs::directory_iterator(folder_)) found.push_back(entry.path().filename());
  std::ranges::sort(found);
  return found;
}

}  // namespace roost::test
