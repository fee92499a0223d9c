#pragma once

#include "tools/support/process/temporary_directory.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace stagesim::tools::submissions {

struct HandedFile {
    /// Within the submission, where a zip counts as a folder.
    std::filesystem::path name;
    /// Where it can be read.
    std::filesystem::path path;
};

struct PassedOver {
    std::string name;
    std::string reason;
    /// Such as a handout, which nobody would have marked.
    bool is_expected = false;
};

struct HandedFiles {
    std::vector<HandedFile> sources;
    std::vector<PassedOver> passed_over;
};

bool is_source(const std::filesystem::path& name);
bool is_zip(const std::filesystem::path& name);
/// Hidden files, and what macOS adds to a zip.
bool is_litter(const std::filesystem::path& name);

/// Looks into folders and zips. What it unpacks lasts as long as it does.
class Unpacker {
public:
    /// Adds what is at or below the path, whatever state that is in. No link is followed. Throws an Error
    /// only if the machine lacks `unzip`.
    void gather(const std::filesystem::path& path, const std::filesystem::path& name, HandedFiles& files);

    /// For the teacher's zip of a whole class. Returns its folder.
    std::filesystem::path unpack_download(const std::filesystem::path& zip);

private:
    void gather_folder(const std::filesystem::path& folder, const std::filesystem::path& name,
                       HandedFiles& files);
    void gather_zip(const std::filesystem::path& zip, const std::filesystem::path& name, HandedFiles& files);

    process::TemporaryDirectory folder_;
    std::size_t unpacked_ = 0;
};

} // namespace stagesim::tools::submissions
