#pragma once

#include <stagesim/kernel.hpp>

/// A kernel with no race and no undefined behaviour, whose results are the same on any conforming device.
stagesim::Kernel random_kernel(unsigned seed);
