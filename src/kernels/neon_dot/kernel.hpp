#pragma once

#include "kernels/neon/kernel.hpp"
