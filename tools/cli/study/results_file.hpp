#pragma once

#include "tools/cli/study/sweep.hpp"

#include <cstdio>

// A sweep's results as JSON lines: one that describes the sweep, then one for each point as it ends.
// A point that was run again has several lines, of which the last counts.
namespace stagesim::tools::study {

class ResultsFile {
public:
    /// Starts the file, or goes on with it and adds its points to the results. Throws an Error, and leaves
    /// the file alone, if it belongs to another sweep or another process is writing it.
    ResultsFile(const std::filesystem::path& path, SweepResults& results);

    void append(std::uint64_t point, const Measurement& measurement, const PointInputs& inputs);

private:
    struct Close {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    void write_line(const std::string& line);

    std::filesystem::path path_;
    std::unique_ptr<std::FILE, Close> file_;
};

/// The points of all these files, which must be of one sweep, from the same inputs, and together complete.
SweepResults merge_results(const std::vector<std::string>& paths);

} // namespace stagesim::tools::study
