"""What every report needs: styled lines, JSON and paths, in which users' text stays text."""
