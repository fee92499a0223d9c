#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace stagesim::tools::dsl_files {

/// Follows where a compiler would look for headers. Its list of dependencies names the files that it found,
/// and not a newer one that it would now find first.
class HeaderSearch {
public:
    /// Takes the folders from the compiler's flags and from its environment.
    explicit HeaderSearch(const std::vector<std::string>& command);

    /// Notes a file that the compiler read, and the headers that its text asks for.
    void add_input(const std::filesystem::path& path, std::string_view text);

    /// Each file that an #include or a __has_include of the inputs could mean.
    std::vector<std::filesystem::path> candidates() const;

private:
    std::set<std::filesystem::path> folders_;
    std::set<std::filesystem::path> names_;
};

/// The values of the environment's variables that add folders to the search.
std::vector<std::string> search_path_variables();

} // namespace stagesim::tools::dsl_files
