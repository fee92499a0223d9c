#pragma once

// Chooses between the two versions of Catch2: the one that the program has included already, or else the
// newer one that the system has. Debian 12 has only version 2.
#if defined(TWOBLUECUBES_SINGLE_INCLUDE_CATCH_HPP_INCLUDED) || !__has_include(<catch2/catch_test_macros.hpp>)

#define STAGESIM_CATCH2_VERSION 2
#ifndef TWOBLUECUBES_SINGLE_INCLUDE_CATCH_HPP_INCLUDED
#include <catch2/catch.hpp>
#endif

namespace stagesim::detail {
template <class Value>
using Catch2MatcherBase = Catch::MatcherBase<Value>;
}

#else

#define STAGESIM_CATCH2_VERSION 3
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers.hpp>

namespace stagesim::detail {
template <class Value>
using Catch2MatcherBase = Catch::Matchers::MatcherBase<Value>;
}

#endif
