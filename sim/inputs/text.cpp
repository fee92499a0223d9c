#include "sim/inputs/text.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <sstream>

namespace stagesim::sim::inputs {

std::ifstream open_file(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        throw Error(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
    }
    if (!std::filesystem::is_regular_file(path)) {
        throw Error(fmt::format("cannot read {}: it is not a regular file", path.string()));
    }
    return file;
}

std::string read_text(const std::filesystem::path& path) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    std::ostringstream contents;
    contents << open_file(path).rdbuf();
    std::string text = std::move(contents).str();
    if (text.starts_with(byte_order_mark)) {
        text.erase(0, byte_order_mark.size());
    }
    return text;
}

std::string extension_of(const std::filesystem::path& path) {
    std::string extension = path.extension().string();
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
    return extension;
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) {
        return {};
    }
    return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
        end = text.find(separator);
        pieces.push_back(trim(text.substr(0, end)));
    }
    return pieces;
}

std::string in_quotes(std::string_view word) {
    constexpr std::size_t longest = 48;
    return fmt::format("'{}{}'", word.substr(0, longest), word.size() > longest ? "..." : "");
}

std::uint64_t parse_count(std::string_view text) {
    std::uint64_t count = 0;
    const char* const begin = text.data();
    const char* const end = begin + text.size();
    const auto [stop, error] = std::from_chars(begin, end, count);
    if (error == std::errc::result_out_of_range) {
        throw Error(fmt::format("{} is too large", in_quotes(text)));
    }
    if (error != std::errc{} || stop != end) {
        throw Error(fmt::format("{} is not a count: write a whole number such as 256", in_quotes(text)));
    }
    return count;
}

} // namespace stagesim::sim::inputs
