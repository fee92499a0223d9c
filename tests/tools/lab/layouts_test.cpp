#include "tests/tools/lab/classroom.hpp"

#include <fmt/format.h>

namespace stagesim::tests {
namespace {

/// Three students' answers to two labs, as files named a1.cl to c5.cl. No two students earn the same.
void write_answers(const Classroom& room) {
    room.run(R"(cp $LABS/01*/solution.cl a1.cl && cp $LABS/05*/solution.cl a5.cl
                cp $LABS/01*/starter.cl b1.cl && cp $LABS/05*/solution.cu b5.cu
                cp $LABS/05*/starter.cl c5.cl)");
}

/// Each student's total and marks, without the names.
std::string marks_in(const Classroom& room, const std::string& folder) {
    return room.run("tail -n +2 " + folder + "/grades.csv | cut -d, -f2-5");
}

TEST_CASE("downloads from Canvas and Moodle get the marks of the same answers laid out cleanly",
          "[needs_confinement]") {
    const std::string layout = GENERATE(
        R"(cp a1.cl class/ada_11_901_kernel.cl; cp a5.cl class/ada_11_902_kernel-1.cl
           cp b5.cu class/bo_LATE_12_903_Kernel.CU; cp b1.cl 'class/bo_LATE_12_904_kernel (1).cl'
           mkdir lab5; cp c5.cl lab5/kernel.cl; zip -qr class/cy_13_905_work.zip lab5)",
        R"(ada='class/Ada Núñez_31_assignsubmission_file_'; bo='class/Bo B_32_assignsubmission_file'
           mkdir -p "$ada" "$bo" 'w [1]'/{lab1,Lab05/a/b/c/d,__MACOSX/lab1} 'class/Bo B_32_assignsubmission_onlinetext'
           cp a1.cl 'w [1]/lab1/Kernel.CL'; cp a5.cl 'w [1]/Lab05/a/b/c/d/größe.cl'; echo x >'w [1]/__MACOSX/lab1/kernel.cl'
           zip -qr "$ada/labs.zip" 'w [1]'; cp b1.cl "$bo/first.cl"; cp b5.cu "$bo/coalescing.cu"
           cp c5.cl 'class/Cy C_33_assignsubmission_file_kernel.cl')");
    const Classroom room;
    write_answers(room);
    room.run(R"(mkdir -p class clean/{ada,bo,cy}
                cp a1.cl clean/ada/01-indexing.cl; cp a5.cl clean/ada/05-coalescing.cl; cp c5.cl clean/cy/05-coalescing.cl
                cp b1.cl clean/bo/01-indexing.cl; cp b5.cu clean/bo/05-coalescing.cu)");
    room.run("set -e; " + layout + "; cd class; zip -qr ../download.zip .; cd ..; zip -qr wrapped.zip class");
    room.grade("clean --lab 1 --lab 5 --output of_clean");
    CHECK(marks_in(room, "of_clean") == "20,20,10,10\n10,20,0,10\n4,20,0,4\n");
    for (const std::string download : {"class", "download.zip", "wrapped.zip"}) {
        CHECK_THAT(room.grade(fmt::format("{0} --lab 1 --lab 5 --output of_{0}_", download)),
                   !ContainsSubstring("passed over"));
        CHECK(marks_in(room, "of_" + download + "_") == marks_in(room, "of_clean"));
    }
}

TEST_CASE("labs with the same kernel's name are told apart by their text", "[needs_confinement]") {
    const Classroom room;
    room.run(
        R"(mkdir class; cp $LABS/20*/solution.cl class/ada_1_1_kernel.cl; cp $LABS/03*/solution.cl class/ada_1_2_kernel-1.cl
                cp $LABS/03*/solution.cu class/bo_2_3_kernel.cu)");
    room.grade("class --lab 3 --lab 20");
    CHECK(marks_in(room, "grades") == "20,20,10,10\n10,20,10,0\n");
}

TEST_CASE("odd submissions are listed, and stop nobody", "[needs_confinement]") {
    const Classroom room;
    write_answers(room);
    room.run(
        R"(mkdir -p class/{both,locked,bomb,notes}; cp a1.cl class/both.cl; cp b1.cl class/both/kernel.cl; echo >>class/both/kernel.cl
                echo no zip >class/broken.zip; zip -qP secret class/locked/work.zip a1.cl
                head -c 50M /dev/zero >kernel.cl; zip -q class/bomb/work.zip kernel.cl
                mkfifo class/notes/kernel.cl; touch class/notes/essay.pdf class/index.html
                cp a1.cl "class/$(printf 'x%.0s' {1..252}).cl"; cp a1.cl class/$'\xff\n'.cl
                for n in 1 2; do mkdir "class/Al_${n}_assignsubmission_file"; cp a1.cl class/Al_${n}_*/; done)");
    const std::string printed = room.grade("class --lab 1");
    for (const std::string file :
         {"both: kernel.cl", "broken: broken.zip", "locked: work.zip/a1.cl", "bomb: work.zip/kernel.cl",
          "notes: kernel.cl", "notes: essay.pdf", "index.html"}) {
        CHECK_THAT(printed, ContainsSubstring(file + " was passed over"));
    }
    CHECK_THAT(room.read("grades/passed-over.csv"), ContainsSubstring("notes,essay.pdf,"));
    CHECK_THAT(room.read("grades/grades.csv"), ContainsSubstring("both,10,") && ContainsSubstring("xx,10,") &&
                                                   ContainsSubstring("Al_1,10,") &&
                                                   ContainsSubstring("Al_2,10,") &&
                                                   ContainsSubstring("locked,0,"));
    // The odd names come back from the grade book as they were.
    const std::string first = room.read("grades/grades.csv");
    room.grade("class --lab 1");
    CHECK(room.read("grades/grades.csv") == first);
}

TEST_CASE("neither another lab's file nor a namesake replaces a mark", "[needs_confinement]") {
    const Classroom room;
    write_answers(room);
    room.run(
        R"(mkdir -p first/Jo_32_assignsubmission_file late/Jo_33_assignsubmission_file other/Jo_32_assignsubmission_file
                cp a5.cl first/Jo*; cp c5.cl late/Jo*; cp $LABS/06*/solution.cl other/Jo*)");
    for (const std::string download : {"first", "late", "other"}) {
        room.grade(download + " --lab 5");
    }
    CHECK_THAT(room.read("grades/grades.csv"),
               ContainsSubstring("\nJo,10,") && ContainsSubstring("\nJo_33,4,"));
}

TEST_CASE("a second grade keeps the marks of other labs and other students", "[needs_landlock]") {
    const Classroom room;
    write_answers(room);
    room.run("mkdir week1 week5; cp a1.cl week1/ada.cl; cp a1.cl week1/bo.cl; cp a5.cl week5/ada.cl; cp "
             "c5.cl week5/cy.cl");
    room.grade("week1 --lab 1");
    room.grade("week5 --lab 1 --lab 5");
    CHECK(marks_in(room, "grades") == "20,20,10,10\n10,20,10,0\n4,20,0,4\n");
    CHECK_THAT(room.read("grades/reports/ada.txt"),
               ContainsSubstring("01-indexing: passed") && ContainsSubstring("05-coalescing: passed"));

    const std::string change = GENERATE("sed -i 's/^bo,10/bo,12/' grades/grades.csv", "rm grades/marks.json");
    room.run(change);
    const std::string table = room.read("grades/grades.csv");
    CHECK_THAT(room.run("stagesim grade week5 --lab 5 --no-sandbox", 2), ContainsSubstring("would be lost"));
    CHECK(room.read("grades/grades.csv") == table);
}

} // namespace
} // namespace stagesim::tests
