#pragma once

#include "tests/docs/page.hpp"

namespace stagesim::tests {

/// Follows a page as its reader would, by the rules at the top of docs_test.cpp. Gives a message for each
/// thing that is not as the page says.
std::vector<std::string> faults_of(const Page& page);

} // namespace stagesim::tests
