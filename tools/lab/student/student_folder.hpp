#pragma once

#include "tools/lab/answers/verdict.hpp"
#include "tools/lab/course/course.hpp"
#include "tools/lab/course/progress.hpp"

namespace stagesim::tools::student {

/// A folder for each lab, with its handout and the student's answer. `.stagesim` holds the progress, and of
/// the course all that a student may see; so the folder can be handed out, and works without the course.
class StudentFolder {
public:
    /// Adds what the folder lacks, and changes nothing that it has. Returns how many files were added.
    /// A lab gets its starter with the extension, if it has one.
    static std::size_t initialize(const std::filesystem::path& root, const std::vector<course::Lab>& course,
                                  std::string_view extension);

    /// The one that holds the working directory. Throws an Error if none does.
    StudentFolder();
    explicit StudentFolder(std::filesystem::path root);
    /// The student's folder that an absolute path lies in, if any.
    static std::optional<std::filesystem::path> root_above(const std::filesystem::path& path);

    const std::vector<course::Lab>& labs() const { return labs_; }
    /// The lab whose folder holds an absolute path, or null.
    const course::Lab* lab_at(const std::filesystem::path& path) const;
    /// With no name: the lab whose folder is the working directory, or else the first that has not passed.
    const course::Lab& choose(const std::string& name) const;
    /// Null once all have passed.
    const course::Lab* next() const;

    /// Relative to the working directory. Throws an Error if there is none, or several.
    std::filesystem::path answer(const course::Lab& lab) const;
    /// Changes whenever an answer of the lab does.
    std::string digest(const course::Lab& lab) const;
    course::LabProgress progress(const course::Lab& lab) const;

    answers::Verdict check(const course::Lab& lab) const;
    /// Those shown before, and one more.
    std::vector<std::string> reveal_hint(const course::Lab& lab) const;
    /// Brings back the starter with this extension, or for none with the answer's. Returns the copies that
    /// now hold the student's work.
    std::vector<std::filesystem::path> reset(const course::Lab& lab, std::string extension) const;

private:
    /// A folder that a teacher handed out names the headers on the teacher's machine.
    void point_editor_at_headers() const;
    std::vector<std::filesystem::path> answers(const course::Lab& lab) const;
    void remember(const course::Lab& lab, const course::LabProgress& progress) const;

    std::filesystem::path root_;
    std::vector<course::Lab> labs_;
};

} // namespace stagesim::tools::student
