#pragma once

#include "tools/lab/course/course.hpp"
#include "tools/lab/course/progress.hpp"
#include "tools/lab/marking/verdict.hpp"

namespace stagesim::tools::lab {

/// A folder for each lab, with its handout and the student's answer. `.stagesim` holds the progress, and of
/// the course all that a student may see; so the folder can be handed out, and works without the course.
class StudentFolder {
public:
    /// Adds what the folder lacks, and changes nothing that it has. Returns how many files were added.
    /// A lab gets its starter with the extension, if it has one.
    static std::size_t initialize(const std::filesystem::path& root, const std::vector<Lab>& course,
                                  std::string_view extension);

    /// The one that holds the working directory. Throws an Error if none does.
    StudentFolder();

    const std::vector<Lab>& labs() const { return labs_; }
    /// With no name: the lab whose folder is the working directory, or else the first that has not passed.
    const Lab& choose(const std::string& name) const;
    /// Null once all have passed.
    const Lab* next() const;

    /// Relative to the working directory. Throws an Error if there is none, or several.
    std::filesystem::path answer(const Lab& lab) const;
    /// Changes whenever an answer of the lab does.
    std::string digest(const Lab& lab) const;
    LabProgress progress(const Lab& lab) const;

    Verdict check(const Lab& lab) const;
    /// Those shown before, and one more.
    std::vector<std::string> reveal_hint(const Lab& lab) const;
    /// Brings back the starter with this extension, or for none with the answer's. Returns the copies that
    /// now hold the student's work.
    std::vector<std::filesystem::path> reset(const Lab& lab, std::string extension) const;

private:
    std::vector<std::filesystem::path> answers(const Lab& lab) const;
    void remember(const Lab& lab, const LabProgress& progress) const;

    std::filesystem::path root_;
    std::vector<Lab> labs_;
};

} // namespace stagesim::tools::lab
