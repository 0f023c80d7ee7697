roost_sources(HOST flatten.cpp store.cpp BACKEND table.cpp CUDA pinned_upload.cpp)
