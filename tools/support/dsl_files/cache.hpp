#pragma once

#include "tools/support/dsl_files/compile.hpp"

#include <optional>

namespace stagesim::tools::dsl_files {

/// Compiled DSL files, named by the contents of all that went into them. Files arrive by renaming, so several
/// processes can share it. A cache that cannot be used only costs time.
class CompileCache {
public:
    /// Make it before compiling.
    explicit CompileCache(const std::vector<std::string>& command);

    std::optional<std::filesystem::path> find() const;
    void store(const Compiled& compiled) const;

private:
    /// Nothing if an input cannot be read.
    std::optional<std::filesystem::path> entry_for(const std::vector<std::filesystem::path>& inputs) const;
    void remove_old_entries() const;

    std::filesystem::path directory_;
    std::string key_;
    std::filesystem::file_time_type started_ = std::filesystem::file_time_type::clock::now();
};

} // namespace stagesim::tools::dsl_files
