#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// Follows the whiteness of an endless stream from a small share of its rows, and tells the user
/// when it is lost.
class WhitenessWatch {
 public:
  WhitenessWatch(std::string name, int inputs);

  void add(RowsView rows);
  /// At the end of the stream: why it is not white, if neither the whole nor any stretch was.
  std::optional<std::string> finish();

 private:
  void take(const Eigen::Ref<const Eigen::RowVectorXf>& row);
  void judge_recent();

  std::string name_;
  std::uint64_t seen_ = 0;
  std::uint64_t taken_ = 0;
  std::uint64_t next_ = 0;  ///< the row to take next
  Rows recent_;
  Eigen::Index recent_count_ = 0;
  Rows overall_;  ///< a random sample of the whole, kept only until a stretch is white
  bool was_white_ = false;
  bool is_white_ = true;
  std::uint64_t quiet_until_ = 0;
};

}  // namespace qcortex::host
