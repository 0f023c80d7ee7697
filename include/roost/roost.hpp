// The whole C++ API.
#pragma once

#include "roost/arrays.hpp"
#include "roost/device.hpp"
#include "roost/error.hpp"
#include "roost/matrix.hpp"
#include "roost/solver.hpp"
