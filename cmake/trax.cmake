# A CMake toolchain file for TRaX:
#   cmake -B build --toolchain "$(trax-cc --print-cmake-toolchain)"
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR trax)

# Prefer the commands that were installed with this file, in PREFIX/lib/python*/site-packages/toolchain/bundled.
get_filename_component(TRAX_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../../../../.." ABSOLUTE)
find_program(TRAX_CC trax-cc HINTS "${TRAX_PREFIX}/bin" REQUIRED)
get_filename_component(TRAX_BIN "${TRAX_CC}" DIRECTORY)

set(CMAKE_C_COMPILER "${TRAX_CC}")
set(CMAKE_CXX_COMPILER "${TRAX_BIN}/trax-c++")
set(CMAKE_ASM_COMPILER "${TRAX_CC}")
set(CMAKE_ASM_COMPILER_ID GNU) # so that the headers of .S files are tracked
set(CMAKE_AR "${TRAX_BIN}/trax-ar" CACHE FILEPATH "Archiver")
set(CMAKE_RANLIB true CACHE STRING "Nothing: trax-ar writes the index")
foreach(language C CXX) # for INTERPROCEDURAL_OPTIMIZATION
  set(CMAKE_${language}_COMPILER_AR "${CMAKE_AR}" CACHE FILEPATH "Archiver")
  set(CMAKE_${language}_COMPILER_RANLIB true CACHE STRING "Nothing")
endforeach()
set(CMAKE_LINKER "${TRAX_BIN}/trax-ld" CACHE FILEPATH "Linker")
set(CMAKE_NM "${TRAX_BIN}/trax-nm" CACHE FILEPATH "Symbol lister")
set(CMAKE_OBJCOPY "${TRAX_BIN}/trax-objcopy" CACHE FILEPATH "Exporter")
set(CMAKE_OBJDUMP "${TRAX_BIN}/trax-objdump" CACHE FILEPATH "Disassembler")
set(CMAKE_STRIP "${TRAX_BIN}/trax-strip" CACHE FILEPATH "Stripper")
set(CMAKE_CROSSCOMPILING_EMULATOR "${TRAX_BIN}/trax-sim")

# For $<LINK_LIBRARY:WHOLE_ARCHIVE,...> and $<LINK_GROUP:RESCAN,...>. trax-ld always rescans.
set(CMAKE_LINK_LIBRARY_USING_WHOLE_ARCHIVE "LINKER:--whole-archive" "<LINK_ITEM>" "LINKER:--no-whole-archive")
set(CMAKE_LINK_LIBRARY_USING_WHOLE_ARCHIVE_SUPPORTED TRUE)
set(CMAKE_LINK_GROUP_USING_RESCAN "LINKER:--start-group" "LINKER:--end-group")
set(CMAKE_LINK_GROUP_USING_RESCAN_SUPPORTED TRUE)

# The host's headers and libraries are of no use here, but its programs are.
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
