#pragma once

#include "host_tools/support/child_process.hpp"
