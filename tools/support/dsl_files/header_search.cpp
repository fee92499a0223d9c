#include "tools/support/dsl_files/header_search.hpp"

#include <array>
#include <cstdlib>
#include <sstream>

namespace stagesim::tools::dsl_files {

std::vector<std::string> search_path_variables() {
    std::vector<std::string> values;
    for (const char* const name : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
        const char* const value = std::getenv(name);
        values.emplace_back(value != nullptr ? value : "");
    }
    return values;
}

HeaderSearch::HeaderSearch(const std::vector<std::string>& command) {
    constexpr std::array<std::string_view, 3> flags{"-I", "-iquote", "-isystem"};
    for (std::size_t position = 0; position + 1 < command.size(); ++position) {
        const std::string& word = command[position];
        for (const std::string_view flag : flags) {
            if (word.starts_with(flag)) {
                folders_.emplace(word == flag ? command[position + 1] : word.substr(flag.size()));
            }
        }
    }
    for (const std::string& value : search_path_variables()) {
        std::istringstream folders(value);
        for (std::string folder; std::getline(folders, folder, ':');) {
            folders_.emplace(folder);
        }
    }
}

void HeaderSearch::add_input(const std::filesystem::path& path, std::string_view text) {
    // A macro may have named this file, from any of the folders.
    for (const std::filesystem::path& folder : folders_) {
        if (const std::filesystem::path name = path.lexically_relative(folder);
            !name.empty() && *name.begin() != "..") {
            names_.insert(name);
        }
    }
    folders_.insert(path.parent_path());

    constexpr std::string_view keyword = "include";
    for (std::size_t at = text.find(keyword); at != std::string_view::npos; at = text.find(keyword, at + 1)) {
        const std::size_t start = text.find_first_not_of(" \t(", at + keyword.size());
        if (start != std::string_view::npos && (text[start] == '"' || text[start] == '<')) {
            const std::string_view rest = text.substr(start + 1);
            names_.emplace(rest.substr(0, rest.find_first_of("\">\n")));
        }
    }
}

std::vector<std::filesystem::path> HeaderSearch::candidates() const {
    std::vector<std::filesystem::path> files;
    for (const std::filesystem::path& folder : folders_) {
        for (const std::filesystem::path& name : names_) {
            if (std::error_code absent; is_regular_file(folder / name, absent)) {
                files.push_back(folder / name);
            }
        }
    }
    return files;
}

} // namespace stagesim::tools::dsl_files
