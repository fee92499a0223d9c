#pragma once

#include "tools/lab/course/rubric.hpp"

// A course is a folder of labs, and a lab is a folder with a rubric.toml.
namespace stagesim::tools::course {

inline constexpr std::string_view rubric_name = "rubric.toml";
inline constexpr std::string_view handout_name = "README.md";
/// Beside the labs. It becomes the README of a student's folder.
inline constexpr std::string_view introduction_name = "introduction.md";
inline constexpr std::string_view hints_name = "hints.md";
/// At the top of a student's folder, for clangd.
inline constexpr std::string_view compile_flags_name = "compile_flags.txt";
/// A student's answer has this name, with the extension of its language.
inline constexpr std::string_view answer_stem = "kernel";

struct Lab {
    std::string name;
    std::filesystem::path folder;
    Rubric rubric;

    /// The one with this extension, or else the first of `starters`. Throws an Error if there is none.
    std::filesystem::path starter(std::string_view extension = {}) const;
    std::vector<std::filesystem::path> starters() const;
    std::vector<std::filesystem::path> solutions() const;
    /// The parts of hints.md, each from its "## " heading on.
    std::vector<std::string> hints() const;
    /// The same without its hidden cases.
    Lab as_handed_out() const;
    /// Copies what marking reads beside the rubric: the starters, and the lab's own sources, data and device.
    void copy_marking_files(const std::filesystem::path& to) const;
};

Lab read_lab(const std::filesystem::path& folder);
/// In the order of their names. The folder may also be a single lab. Throws an Error if it holds none.
std::vector<Lab> read_course(const std::filesystem::path& folder);

/// The files that the labs consist of, which no output may replace.
std::vector<std::filesystem::path> files_of(const std::vector<Lab>& labs);

/// Takes "04-coalescing", "04-coalescing/", "coalescing" or "4". Throws an Error that lists the labs.
const Lab& find_lab(const std::vector<Lab>& labs, std::string_view name);

/// The files that exist of STEM.cpp, STEM.cl and STEM.cu.
std::vector<std::filesystem::path> sources_named(const std::filesystem::path& folder, std::string_view stem);

/// Whether the file is the starter still, line endings aside.
bool is_untouched(const Lab& lab, const std::filesystem::path& file);

/// The one that counts, of at least one file: an untouched starter gives way to any other. Throws an Error if
/// that leaves several.
std::filesystem::path choose_answer(const Lab& lab, std::vector<std::filesystem::path> files);

/// Makes the folders above the file, and replaces it whole or not at all.
void write_file(const std::filesystem::path& path, const std::string& text);

/// The same for a copy, byte by byte.
void copy_bytes(const std::filesystem::path& from, const std::filesystem::path& to);

/// Writes a small, complete lab to start from. Throws an Error if the folder holds anything.
void create_lab(const std::filesystem::path& folder);

} // namespace stagesim::tools::course
