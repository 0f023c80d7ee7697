// The whole C++ API.
#pragma once

#include "roost/arrays.hpp"
#include "roost/device.hpp"
#include "roost/error.hpp"
#include "roost/kernel.hpp"
#include "roost/logic.hpp"
#include "roost/matrix.hpp"
#include "roost/records.hpp"
#include "roost/several.hpp"
#include "roost/solver.hpp"
