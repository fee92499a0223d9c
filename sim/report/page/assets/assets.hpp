#pragma once

#include <string>
#include <string_view>

namespace stagesim::sim::page {

/// The text of the page's files with this extension, one after the other.
std::string page_assets(std::string_view extension);

} // namespace stagesim::sim::page
