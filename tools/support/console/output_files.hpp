#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <set>
#include <string>
#include <vector>

namespace stagesim::tools::console {

/// Files that appear whole or not at all: older ones stay until every new one is written.
class OutputFiles {
public:
    using Writer = std::function<void(std::ostream&)>;

    /// No output may replace one of these, nor any other file that is named like a source or a device file.
    explicit OutputFiles(const std::vector<std::filesystem::path>& inputs = {}) { protect(inputs); }

    /// Adds inputs that became known later. Throws an Error if one of them is among the outputs.
    void protect(const std::vector<std::filesystem::path>& inputs);
    /// Lets an output replace this file although it is named like a source, unless it is an input.
    void allow_source(const std::filesystem::path& path) { replaceable_source_ = path; }
    /// Checks the path as `add` does, for a file that the caller writes itself.
    void reserve(const std::filesystem::path& path);

    /// Throws an Error at once if the path cannot be written, so that no run is wasted. The writer is called
    /// by `commit`. An empty path is ignored, and "-" is standard output.
    void add(const std::filesystem::path& path, Writer writer);
    void add_text(const std::filesystem::path& path, std::function<std::string()> text);

    /// Then the text report must stay out of its way.
    bool takes_standard_output() const { return standard_output_ != nullptr; }

    void commit() const;

private:
    struct File {
        std::filesystem::path path;
        Writer writer;
    };

    std::set<std::filesystem::path> inputs_;
    std::vector<std::filesystem::path> outputs_;
    std::filesystem::path replaceable_source_;
    std::vector<File> files_;
    Writer standard_output_;
};

} // namespace stagesim::tools::console
