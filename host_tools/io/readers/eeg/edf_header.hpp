#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace qcortex::host {

/// One signal of an EDF or BDF file. Each record holds a run of its samples.
struct EdfSignal {
  std::string label;
  std::string unit;
  double physical_min = 0;
  double physical_max = 0;
  double digital_min = 0;
  double digital_max = 0;
  std::size_t samples = 0;  ///< in a record
  std::size_t offset = 0;   ///< of the first, in bytes from the record's start

  bool holds_annotations() const {
    return label == "EDF Annotations" || label == "BDF Annotations";
  }
  /// Physical units per digital step.
  double gain() const { return (physical_max - physical_min) / (digital_max - digital_min); }
  double to_physical(double digital) const {
    return (digital - digital_min) * gain() + physical_min;
  }
  double to_digital(double physical) const {
    return (physical - physical_min) / gain() + digital_min;
  }
};

/// The header of an EDF, EDF+ or BDF file, less what it says of the patient and the session.
/// EDFlib refuses recordings that were not closed or have pauses, so this is read here.
struct EdfHeader {
  /// `file` is the whole file, whose length must agree. `name` is for messages.
  EdfHeader(std::string_view file, const std::string& name);

  std::size_t size = 0;
  std::size_t sample_size = 0;  ///< 2 bytes in EDF, 3 in BDF
  std::size_t record_size = 0;
  std::uint64_t records = 0;
  double record_seconds = 0;
  bool has_pauses = false;     ///< EDF+D: a record need not start where the last one ended
  std::size_t unfinished = 0;  ///< bytes of a last record that was begun
  std::vector<EdfSignal> signals;

  std::string_view record(std::string_view file, std::uint64_t index) const {
    return file.substr(size + index * record_size, record_size);
  }
  /// Sample `index` of the run at `run`.
  std::int32_t sample(const char* run, std::size_t index) const {
    const auto* bytes = reinterpret_cast<const unsigned char*>(run) + index * sample_size;
    const std::int32_t low = bytes[0] | bytes[1] << 8;
    return sample_size == 2 ? static_cast<std::int16_t>(low)
                            : low + static_cast<std::int8_t>(bytes[2]) * 65536;
  }
  /// Gives signal `index` the whole digital range, and a physical one from at most `least` to at
  /// least `most`. `bytes` are the header's, and change likewise. False if no field can hold that.
  bool set_range(std::size_t index, double least, double most, std::string& bytes);
};

}  // namespace qcortex::host
