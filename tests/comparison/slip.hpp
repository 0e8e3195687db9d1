#pragma once

/// The shifts that CMakeLists.txt can make wrong in its copy of the core.
enum class Slip { none, response, radial_part, playback, step, settling };

inline Slip chosen_slip = Slip::none;

/// The bits to add to a shift.
inline int slip(Slip place) { return place == chosen_slip ? 1 : 0; }
