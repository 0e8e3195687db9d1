#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <iterator>
#include <span>
#include <string>

#include "host_tools/io/files/output_file.hpp"

namespace qcortex::host {

/// A file for $readmemh.
class HexFile {
 public:
  HexFile(const char* name, int bits) : name_(name), bits_(bits) {}

  void add(std::int32_t value) {
    const std::uint32_t field = static_cast<std::uint32_t>(value) << (32 - bits_) >> (32 - bits_);
    fmt::format_to(std::back_inserter(lines_), "{:0{}x}\n", field, (bits_ + 3) / 4);
    ++count_;
  }

  template <class Values>
  void add_all(const Values& values) {
    for (const auto value : std::span(values.data(), values.size())) add(value);
  }

  void write(const std::string& folder) const {
    OutputFile file(fmt::format("{}/{}.hex", folder, name_));
    file.write(fmt::format("// {}: {} values of {} bits\n", name_, count_, bits_));
    file.write(lines_);
    file.commit();
  }

 private:
  const char* name_;
  int bits_;
  std::uint64_t count_ = 0;
  std::string lines_;
};

}  // namespace qcortex::host
