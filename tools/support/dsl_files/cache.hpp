#pragma once

#include "tools/support/dsl_files/compile.hpp"
#include "tools/support/dsl_files/header_search.hpp"

#include <optional>

namespace stagesim::tools::dsl_files {

/// Compiled DSL files, named by the contents of all that went into them, and by the headers that could
/// take their place. Files arrive by renaming, so several
/// processes can share it. A cache that cannot be used only costs time.
class CompileCache {
public:
    /// Make it before compiling.
    explicit CompileCache(const std::vector<std::string>& command);

    std::optional<Compiled> find() const;
    void store(const Compiled& compiled) const;

private:
    /// Nothing if an input cannot be read.
    std::optional<std::filesystem::path> entry_for(const std::vector<std::filesystem::path>& inputs) const;
    void remove_old_entries() const;

    std::filesystem::path directory_;
    std::string key_;
    HeaderSearch search_;
    std::filesystem::file_time_type started_ = std::filesystem::file_time_type::clock::now();
};

} // namespace stagesim::tools::dsl_files
