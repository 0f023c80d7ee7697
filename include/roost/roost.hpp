// The whole C++ API.
#pragma once

#include "roost/arrays.hpp"
#include "roost/circle.hpp"
#include "roost/compare.hpp"
#include "roost/device.hpp"
#include "roost/error.hpp"
#include "roost/graph.hpp"
#include "roost/kernel.hpp"
#include "roost/logic.hpp"
#include "roost/matrix.hpp"
#include "roost/ranks.hpp"
#include "roost/records.hpp"
#include "roost/sampler.hpp"
#include "roost/search.hpp"
#include "roost/several.hpp"
#include "roost/solver.hpp"
