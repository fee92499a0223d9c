#pragma once

#include <stagesim/advice.hpp>

#include <nlohmann/json.hpp>

namespace stagesim::sim::report {

using Json = nlohmann::ordered_json;

/// Formats JSON with a final newline, on one line if `indent` is -1. Bytes that are not UTF-8 become U+FFFD.
inline std::string json_text(const Json& json, int indent = 2) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

template <class Item, class Convert>
Json json_array(const std::vector<Item>& items, Convert convert) {
    Json array = Json::array();
    for (const Item& item : items) {
        array.push_back(convert(item));
    }
    return array;
}

Json finding_json(const Finding& finding);
Json advice_json(const Advice& advice);

} // namespace stagesim::sim::report
