#include "sim/report/page/assets/assets.hpp"

#include <utility>

namespace stagesim::sim::page {

std::string page_assets(std::string_view extension) {
    static constexpr std::pair<std::string_view, std::string_view> files[] = {
#include "page_files.inc"
    };
    std::string joined;
    for (const auto& [name, text] : files) {
        if (name.ends_with(extension)) {
            joined += text;
        }
    }
    return joined;
}

} // namespace stagesim::sim::page
