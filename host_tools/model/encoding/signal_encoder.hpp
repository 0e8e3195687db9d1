#pragma once

#include <optional>

#include "host_tools/io/whitening/float_whitener.hpp"
#include "host_tools/model/encoding/encoder.hpp"

namespace qcortex::host {

/// Turns blocks of a recording into codes, and takes sources out of them.
class SignalEncoder {
 public:
  /// `whitening` is null for white input. Both must outlive it.
  SignalEncoder(Encoder& encoder, const Whitening* whitening, int threads);

  /// Whether `encode` loses nothing by being given floats.
  bool takes_floats() const { return !whitener_; }
  /// How many of the rows so far had NaN.
  std::uint64_t gaps() const { return gaps_; }

  /// The codes last until the next call. Those of a row with NaN are NaN.
  RowsView encode(RowsView rows);
  RowsView encode(MatrixView rows);

  /// `rows` less the sources that the selection leaves out, or only those that it keeps. `codes`
  /// are what `encode` gave for them. Nothing can be taken out of a row with NaN.
  Matrix clean(MatrixView rows, RowsView codes) const;

  /// Neurons x channels: what each source adds to the channels when its code is 1.
  Matrix patterns() const;

 private:
  template <class View>
  RowsView encode_rows(const View& rows);

  Encoder& encoder_;
  const Whitening* whitening_;
  int threads_;
  std::optional<FloatWhitener> whitener_;
  std::vector<int> sources_;  ///< the neurons that `clean` needs
  Matrix filters_;            ///< theirs
  Matrix patterns_;
  std::uint64_t gaps_ = 0;
  Rows singles_;
  Rows white_;
  Rows codes_;
};

}  // namespace qcortex::host
