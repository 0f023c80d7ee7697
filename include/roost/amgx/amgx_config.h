/* The modes of AmgX's C API, as Roost's libamgxsh takes them. */
#ifndef ROOST_AMGX_CONFIG_H
#define ROOST_AMGX_CONFIG_H

/* The letters name the place (host or device) and the types of vectors, matrices and indices. */
typedef enum AMGX_Mode {
  AMGX_mode_hDDI = 8192,
  AMGX_mode_dDDI = 8193,
  AMGX_mode_hDFI = 8448,
  AMGX_mode_dDFI = 8449,
  AMGX_mode_hFFI = 8464,
  AMGX_mode_dFFI = 8465
} AMGX_Mode;

typedef enum AMGX_MemorySpace { AMGX_host = 0, AMGX_device = 1 } AMGX_MemorySpace;
typedef enum AMGX_VecPrecision { AMGX_vecDouble = 0, AMGX_vecFloat = 1 } AMGX_VecPrecision;
typedef enum AMGX_MatPrecision { AMGX_matDouble = 0, AMGX_matFloat = 1 } AMGX_MatPrecision;
typedef enum AMGX_IndPrecision { AMGX_indInt = 2 } AMGX_IndPrecision;

/* Each part is one hexadecimal digit of a mode: AMGX_GET_MODE_VAL(AMGX_VecPrecision, mode). */
enum { AMGX_MemorySpace_digit, AMGX_VecPrecision_digit, AMGX_MatPrecision_digit, AMGX_IndPrecision_digit };
#define AMGX_GET_MODE_VAL(part, mode) ((part)((int)(mode) >> 4 * part##_digit & 15))

#endif
