#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

namespace stagesim::tools::console {

/// Files that appear whole or not at all: older ones stay until every new one is written.
class OutputFiles {
public:
    using Writer = std::function<void(std::ostream&)>;

    /// No output may replace one of these.
    explicit OutputFiles(std::vector<std::filesystem::path> sources = {}) : taken_(std::move(sources)) {}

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

    std::vector<std::filesystem::path> taken_;
    std::vector<File> files_;
    Writer standard_output_;
};

} // namespace stagesim::tools::console
